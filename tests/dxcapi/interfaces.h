// DXC's interfaces as a C++ engine sees them. They share nothing with Kiln's declarations, so that the C++ compiler's
// own tables of methods check those.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#ifdef _WIN32
using Bool = int;
extern "C" __declspec(dllimport) void CoTaskMemFree(void *memory);
#else
using Bool = bool;
#define CoTaskMemFree free
#endif
using Result = int32_t;
using Number = uint32_t;
using Wide = const wchar_t *;

constexpr Result NO_INTERFACE = Result(0x80004002), FAILURE = Result(0x80004005), INVALID_ARGUMENT = Result(0x80070057);
constexpr Result OUT_OF_MEMORY = Result(0x8007000E);
constexpr Number UTF8 = 65001, WIDE = sizeof(wchar_t) == 2 ? 1200 : 12000;

struct Guid {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];

    Guid(const std::string &text) {
        auto digits = [&](size_t start, size_t count) { return std::stoul(text.substr(start, count), nullptr, 16); };
        first = digits(0, 8), second = digits(9, 4), third = digits(14, 4);
        for (size_t i = 0; i < 8; i++)
            rest[i] = digits(19 + 2 * i + (i > 1), 2);
    }
};

#define ID(text)                                                                                                       \
    static inline const Guid id {                                                                                      \
        text                                                                                                           \
    }

struct Unknown {
    ID("00000000-0000-0000-C000-000000000046");
    virtual Result QueryInterface(const Guid &wanted, void **object) = 0;
    virtual unsigned long AddRef() = 0;
    virtual unsigned long Release() = 0;
};

// Holds one reference.
template <typename T> struct Owned {
    T *object = nullptr;

    Owned() = default;
    Owned(Owned &&other) noexcept : object(other.object) {
        other.object = nullptr;
    }
    ~Owned() {
        if (object)
            object->Release();
    }
    T *operator->() const {
        return object;
    }
    operator T *() const {
        return object;
    }
    void **place() {
        return reinterpret_cast<void **>(&object);
    }
    template <typename Other> Owned<Other> as() const {
        Owned<Other> other;
        object->QueryInterface(Other::id, other.place());
        return other;
    }
};

struct Blob : Unknown {
    ID("8BA5FB08-5195-40e2-AC58-0D989C3A0102");
    virtual void *GetBufferPointer() = 0;
    virtual size_t GetBufferSize() = 0;

    std::string bytes() {
        return GetBufferSize() ? std::string(static_cast<char *>(GetBufferPointer()), GetBufferSize()) : "";
    }
};

struct BlobEncoding : Blob {
    ID("7241d424-2646-4191-97c0-98e96e42fc68");
    virtual Result GetEncoding(Bool *known, Number *code_page) = 0;
};

struct BlobUtf8 : BlobEncoding {
    ID("3DA636C9-BA71-4024-A301-30CBF125305B");
    virtual const char *GetStringPointer() = 0;
    virtual size_t GetStringLength() = 0;
};

struct BlobWide : BlobEncoding {
    ID("A3F84EAB-0FAA-497E-A39C-EE6ED60B2D84");
    virtual Wide GetStringPointer() = 0;
    virtual size_t GetStringLength() = 0;
};

struct Allocator : Unknown {
    virtual void *Alloc(size_t size) = 0;
    virtual void *Realloc(void *memory, size_t size) = 0;
    virtual void Free(void *memory) = 0;
};

struct IncludeHandler : Unknown {
    virtual Result LoadSource(Wide name, Blob **content) = 0;
};

struct Buffer {
    const void *data;
    size_t size;
    Number encoding;
};

struct Define {
    Wide name, value;
};

struct CompilerArgs : Unknown {
    ID("73EFFE2A-70DC-45F8-9690-EFF64C02429D");
    static inline const Guid class_id{"3E56AE82-224D-470F-A1A1-FE3016EE9F9D"};
    virtual Wide *GetArguments() = 0;
    virtual Number GetCount() = 0;
    virtual Result AddArguments(Wide *, Number) = 0;
    virtual Result AddArgumentsUTF8(const char **, Number) = 0;
    virtual Result AddDefines(const Define *, Number) = 0;
};

enum Kind { OBJECT = 1, ERRORS, PDB, SHADER_HASH, DISASSEMBLY, HLSL, TEXT, REFLECTION, ROOT_SIGNATURE, REMARKS = 11 };

struct OperationResult : Unknown {
    ID("CEDB484A-D4E9-445A-B991-CA21CA157DC2");
    virtual Result GetStatus(Result *) = 0;
    virtual Result GetResult(Blob **) = 0;
    virtual Result GetErrorBuffer(BlobEncoding **) = 0;

    Result status() {
        Result value = FAILURE;
        GetStatus(&value);
        return value;
    }
    std::string primary() {
        Owned<Blob> blob;
        GetResult(&blob.object);
        return blob ? blob->bytes() : "";
    }
};

struct FullResult : OperationResult {
    ID("58346CDA-DDE7-4497-9461-6F87AF5E0659");
    virtual Bool HasOutput(Kind) = 0;
    virtual Result GetOutput(Kind, const Guid &, void **, BlobWide **name) = 0;
    virtual Number GetNumOutputs() = 0;
    virtual Kind GetOutputByIndex(Number) = 0;
    virtual Kind PrimaryOutput() = 0;

    template <typename T = Blob> Owned<T> output(Kind kind) {
        Owned<T> blob;
        GetOutput(kind, T::id, blob.place(), nullptr);
        return blob;
    }
    std::string text(Kind kind) {
        return output<BlobUtf8>(kind)->GetStringPointer();
    }
};

struct Compiler3 : Unknown {
    ID("228B4687-5A6A-4730-900C-9702B2203F54");
    static inline const Guid class_id{"73e22d93-e6ce-47f3-b5bf-f0664f39c1b0"};
    virtual Result Compile(const Buffer *, Wide *, Number, IncludeHandler *, const Guid &, void **) = 0;
    virtual Result Disassemble(const Buffer *, const Guid &, void **) = 0;
};

struct Compiler2 : Unknown {
    ID("A005A9D9-B8BB-4594-B5C9-0E633BEC4D37");
    virtual Result Compile(Blob *, Wide name, Wide entry, Wide profile, Wide *, Number, const Define *, Number,
                           IncludeHandler *, OperationResult **) = 0;
    virtual Result Preprocess(Blob *, Wide name, Wide *, Number, const Define *, Number, IncludeHandler *,
                              OperationResult **) = 0;
    virtual Result Disassemble(Blob *, BlobEncoding **) = 0;
    virtual Result CompileWithDebug(Blob *, Wide name, Wide entry, Wide profile, Wide *, Number, const Define *, Number,
                                    IncludeHandler *, OperationResult **, wchar_t **debug_name, Blob **debug) = 0;
};

struct Utils : Unknown {
    ID("4605C4CB-2019-492A-ADA4-65F20BB7D67F");
    static inline const Guid class_id{"6245D6AF-66E0-48FD-80B4-4D271796748C"};
    virtual Result CreateBlobFromBlob(Blob *, Number offset, Number size, Blob **) = 0;
    virtual Result CreateBlobFromPinned(const void *, Number size, Number code_page, BlobEncoding **) = 0;
    virtual Result MoveToBlob(const void *, Allocator *, Number size, Number code_page, BlobEncoding **) = 0;
    virtual Result CreateBlob(const void *, Number size, Number code_page, BlobEncoding **) = 0;
    virtual Result LoadFile(Wide, Number *code_page, BlobEncoding **) = 0;
    virtual Result CreateReadOnlyStreamFromBlob(Blob *, Unknown **) = 0;
    virtual Result CreateDefaultIncludeHandler(IncludeHandler **) = 0;
    virtual Result GetBlobAsUtf8(Blob *, BlobUtf8 **) = 0;
    virtual Result GetBlobAsWide(Blob *, BlobWide **) = 0;
    virtual Result GetDxilContainerPart(const Buffer *, Number part, void **data, Number *size) = 0;
    virtual Result CreateReflection(const Buffer *, const Guid &, void **) = 0;
    virtual Result BuildArguments(Wide name, Wide entry, Wide profile, Wide *, Number, const Define *, Number,
                                  CompilerArgs **) = 0;
    virtual Result GetPDBContents(Blob *, Blob **hash, Blob **container) = 0;
};

struct OldLibrary : Unknown {
    ID("e5204dc7-d18c-4c3c-bdfb-851673980fe7");
    virtual Result SetMalloc(Allocator *) = 0;
    virtual Result CreateBlobFromBlob(Blob *, Number offset, Number size, Blob **) = 0;
    virtual Result CreateBlobFromFile(Wide, Number *code_page, BlobEncoding **) = 0;
    virtual Result CreateBlobWithEncodingFromPinned(const void *, Number size, Number code_page, BlobEncoding **) = 0;
    virtual Result CreateBlobWithEncodingOnHeapCopy(const void *, Number size, Number code_page, BlobEncoding **) = 0;
    virtual Result CreateBlobWithEncodingOnMalloc(const void *, Allocator *, Number size, Number code_page,
                                                  BlobEncoding **) = 0;
    virtual Result CreateIncludeHandler(IncludeHandler **) = 0;
    virtual Result CreateStreamFromBlobReadOnly(Blob *, Unknown **) = 0;
    virtual Result GetBlobAsUtf8(Blob *, BlobEncoding **) = 0;
    virtual Result GetBlobAsWide(Blob *, BlobEncoding **) = 0;
};

struct VersionInfo : Unknown {
    ID("b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e");
    virtual Result GetVersion(Number *major, Number *minor) = 0;
    virtual Result GetFlags(Number *) = 0;
};

struct VersionInfo2 : VersionInfo {
    ID("fb6904c4-42f0-4b62-9c46-983af7da7c83");
    virtual Result GetCommitInfo(Number *count, char **hash) = 0;
};

struct VersionInfo3 : Unknown {
    ID("5e13e843-9d25-473c-9ad2-03b2d0b44b1e");
    virtual Result GetCustomVersionString(char **) = 0;
};

struct ContainerReflection : Unknown {
    ID("d2c21b26-8350-4bdc-976a-331ce6f4c54c");
    static inline const Guid class_id{"b9f54489-55b8-400c-ba3a-1675e4728b91"};
    virtual Result Load(Blob *) = 0;
    virtual Result GetPartCount(Number *) = 0;
    virtual Result GetPartKind(Number index, Number *) = 0;
    virtual Result GetPartContent(Number index, Blob **) = 0;
    virtual Result FindFirstPartKind(Number kind, Number *index) = 0;
    virtual Result GetPartReflection(Number index, const Guid &, void **) = 0;
};

struct ContainerBuilder : Unknown {
    ID("334b1f50-2292-4b35-99a1-25588d8c17fe");
    static inline const Guid class_id{"94134294-411f-4574-b4d0-8741e25240d2"};
    virtual Result Load(Blob *) = 0;
    virtual Result AddPart(Number kind, Blob *) = 0;
    virtual Result RemovePart(Number kind) = 0;
    virtual Result SerializeContainer(OperationResult **) = 0;
};

struct Validator2 : Unknown {
    ID("458e1fd1-b1b2-4750-a6e1-9c10f03bed92");
    static inline const Guid class_id{"8ca3e215-f728-4cf3-8cdd-88af917587a1"};
    virtual Result Validate(Blob *, Number flags, OperationResult **) = 0;
    virtual Result ValidateWithDebug(Blob *, Number flags, Buffer *debug_bitcode, OperationResult **) = 0;
};

// The library that the first argument names, which is unloaded in the end.
class Library {
  public:
    explicit Library(const char *path);
    ~Library();

    Result (*create_instance)(const Guid &class_id, const Guid &id, void **object);
    Result (*create_instance_2)(Allocator *, const Guid &class_id, const Guid &id, void **object);

    template <typename T> Owned<T> create() const {
        Owned<T> made;
        create_instance(T::class_id, T::id, made.place());
        return made;
    }
    // With a new compiler, as many engines do.
    Owned<FullResult> compile(const std::string &source, const std::vector<Wide> &words,
                              IncludeHandler *includes = nullptr) const;
    // Every field of the reflection, one thing a line. Empty if the bytes have none.
    std::string reflect(const std::string &bytes) const;

  private:
    void *handle;
};
