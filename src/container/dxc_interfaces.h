// The COM interfaces of DXC's library, in C: for calling that library, and for standing in for it.
//
// An interface is a pointer to a table of methods, each of which takes the interface first. A table starts with the
// table that it extends. This is the layout of 64-bit Windows, and of Linux since DXC 1.7.2212. No name here is one of
// windows.h.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Wide strings are of wchar_t: UTF-16 on Windows, and UTF-32 on Linux, where DXC also makes BOOL one byte.
#ifdef _WIN32
typedef int32_t ComBool;
#define COM_NOT_FOUND ((ComResult)0x80070490)
#else
typedef bool ComBool;
#define COM_NOT_FOUND ((ComResult)0x8007005F)
#endif

// Negative for a failure.
typedef int32_t ComResult;

#define COM_OK 0
#define COM_FALSE 1
#define COM_NOT_IMPLEMENTED ((ComResult)0x80004001)
#define COM_NO_INTERFACE ((ComResult)0x80004002)
#define COM_NULL_POINTER ((ComResult)0x80004003)
#define COM_FAILED ((ComResult)0x80004005)
#define COM_OUT_OF_BOUNDS ((ComResult)0x8000000B)
#define COM_FILE_NOT_FOUND ((ComResult)0x80070002)
#define COM_OUT_OF_MEMORY ((ComResult)0x8007000E)
#define COM_INVALID_ARGUMENT ((ComResult)0x80070057)
#define COM_INVALID_STATE ((ComResult)0x8007139F)
#define DXC_NOT_VERIFIED ((ComResult)0x80AA0009)
#define DXC_BAD_ENCODING ((ComResult)0x80AA000C)
#define DXC_INVALID_CONTAINER ((ComResult)0x80AA000D)
#define DXC_DUPLICATE_PART ((ComResult)0x80AA0011)
#define DXC_MISSING_PART ((ComResult)0x80AA0012)
#define DXC_WRONG_ROOT_SIGNATURE ((ComResult)0x80AA0014)

typedef struct ComId {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
} ComId;

// From the five groups of an id's usual spelling.
#define COM_BYTE(number, index) (uint8_t)((uint64_t)(number) >> 8 * (index))
#define COM_ID(a, b, c, d, e)                                                                                          \
    ((ComId){0x##a,                                                                                                    \
             0x##b,                                                                                                    \
             0x##c,                                                                                                    \
             {COM_BYTE(0x##d, 1), COM_BYTE(0x##d, 0), COM_BYTE(0x##e, 5), COM_BYTE(0x##e, 4), COM_BYTE(0x##e, 3),      \
              COM_BYTE(0x##e, 2), COM_BYTE(0x##e, 1), COM_BYTE(0x##e, 0)}})

#define CLASS_DXC_COMPILER COM_ID(73e22d93, e6ce, 47f3, b5bf, f0664f39c1b0)
#define CLASS_DXC_COMPILER_ARGUMENTS COM_ID(3e56ae82, 224d, 470f, a1a1, fe3016ee9f9d)
#define CLASS_DXC_UTILS COM_ID(6245d6af, 66e0, 48fd, 80b4, 4d271796748c) // and of IDxcLibrary
#define CLASS_DXC_CONTAINER_REFLECTION COM_ID(b9f54489, 55b8, 400c, ba3a, 1675e4728b91)
#define CLASS_DXC_CONTAINER_BUILDER COM_ID(94134294, 411f, 4574, b4d0, 8741e25240d2)
#define CLASS_DXC_VALIDATOR COM_ID(8ca3e215, f728, 4cf3, 8cdd, 88af917587a1)

// The library's DxcCreateInstance.
typedef ComResult DxcCreateFunction(const ComId *class_id, const ComId *id, void **object);

#define ID_UNKNOWN COM_ID(00000000, 0000, 0000, c000, 000000000046)
typedef struct ComMethods {
    ComResult (*query)(void *self, const ComId *id, void **object);
    unsigned long (*retain)(void *self);
    unsigned long (*release)(void *self);
} ComMethods;

// Each of these takes any interface.
static inline ComResult com_query(void *object, ComId id, void **found) {
    return (*(const ComMethods **)object)->query(object, &id, found);
}

static inline void com_retain(void *object) {
    (*(const ComMethods **)object)->retain(object);
}

static inline void com_release(void *object) {
    if (object)
        (*(const ComMethods **)object)->release(object);
}

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be parenthesised.
#define COM_INTERFACE(Name)                                                                                            \
    typedef struct Name {                                                                                              \
        const struct Name##Methods *methods;                                                                           \
    } Name
// NOLINTEND(bugprone-macro-parentheses)

COM_INTERFACE(ComAllocator);
COM_INTERFACE(DxcBlob);
COM_INTERFACE(DxcIncludeHandler);
COM_INTERFACE(DxcArguments);
COM_INTERFACE(DxcResult);
COM_INTERFACE(DxcCompiler);
COM_INTERFACE(DxcOldCompiler);
COM_INTERFACE(DxcUtils);
COM_INTERFACE(DxcOldUtils);
COM_INTERFACE(DxcVersion);
COM_INTERFACE(DxcVersionText);
COM_INTERFACE(DxcContainerReflection);
COM_INTERFACE(DxcContainerBuilder);

// IMalloc, whose later methods Kiln never calls.
struct ComAllocatorMethods {
    ComMethods com;
    void *(*allocate)(void *self, size_t size);
    void *(*reallocate)(void *self, void *memory, size_t size);
    void (*free)(void *self, void *memory);
};

enum {
    CODE_PAGE_UNKNOWN = 0,
    CODE_PAGE_UTF16 = 1200,
    CODE_PAGE_UTF32 = 12000,
    CODE_PAGE_UTF8 = 65001,
    CODE_PAGE_WIDE = sizeof(wchar_t) == 2 ? CODE_PAGE_UTF16 : CODE_PAGE_UTF32,
};

typedef struct DxcBuffer {
    const void *data;
    size_t size;
    uint32_t code_page;
} DxcBuffer;

typedef struct DxcDefine {
    const wchar_t *name, *value; // the value may be NULL
} DxcDefine;

#define ID_DXC_BLOB COM_ID(8ba5fb08, 5195, 40e2, ac58, 0d989c3a0102)
#define ID_DXC_BLOB_ENCODING COM_ID(7241d424, 2646, 4191, 97c0, 98e96e42fc68)
#define ID_DXC_BLOB_UTF8 COM_ID(3da636c9, ba71, 4024, a301, 30cbf125305b)
#define ID_DXC_BLOB_WIDE COM_ID(a3f84eab, 0faa, 497e, a39c, ee6ed60b2d84)
struct DxcBlobMethods {
    ComMethods com;
    void *(*data)(void *self);
    size_t (*size)(void *self);
    // From IDxcBlobEncoding on.
    ComResult (*encoding)(void *self, ComBool *is_known, uint32_t *code_page);
    // Only in IDxcBlobUtf8 and IDxcBlobWide. The length is in characters, and leaves out the NUL.
    const void *(*text)(void *self);
    size_t (*length)(void *self);
};

#define ID_DXC_INCLUDE_HANDLER COM_ID(7f61fc7d, 950d, 467f, b3e3, 3c02fb49187c)
struct DxcIncludeHandlerMethods {
    ComMethods com;
    // A failure, or no blob, means that there is no such file.
    ComResult (*load)(void *self, const wchar_t *path, DxcBlob **content);
};

#define ID_DXC_ARGUMENTS COM_ID(73effe2a, 70dc, 45f8, 9690, eff64c02429d)
struct DxcArgumentsMethods {
    ComMethods com;
    const wchar_t **(*words)(void *self);
    uint32_t (*count)(void *self);
    ComResult (*add)(void *self, const wchar_t **words, uint32_t count);
    ComResult (*add_utf8)(void *self, const char **words, uint32_t count);
    ComResult (*add_defines)(void *self, const DxcDefine *defines, uint32_t count);
};

typedef enum DxcOutputKind {
    DXC_OUTPUT_NONE,
    DXC_OUTPUT_OBJECT,
    DXC_OUTPUT_ERRORS,
    DXC_OUTPUT_PDB,
    DXC_OUTPUT_SHADER_HASH,
    DXC_OUTPUT_DISASSEMBLY,
    DXC_OUTPUT_HLSL,
    DXC_OUTPUT_TEXT,
    DXC_OUTPUT_REFLECTION,
    DXC_OUTPUT_ROOT_SIGNATURE,
    DXC_OUTPUT_EXTRA,
    DXC_OUTPUT_REMARKS,
    DXC_OUTPUT_TIME_REPORT,
    DXC_OUTPUT_TIME_TRACE,
    DXC_OUTPUT_KIND_COUNT
} DxcOutputKind;

#define ID_DXC_OPERATION_RESULT COM_ID(cedb484a, d4e9, 445a, b991, ca21ca157dc2)
#define ID_DXC_RESULT COM_ID(58346cda, dde7, 4497, 9461, 6f87af5e0659)
struct DxcResultMethods {
    ComMethods com;
    ComResult (*status)(void *self, ComResult *status);
    ComResult (*primary)(void *self, DxcBlob **output);
    ComResult (*errors)(void *self, DxcBlob **text);
    // The rest is only in IDxcResult. Clients on Linux differ on BOOL's size: set the whole result, and read one byte.
    uint32_t (*has_output)(void *self, DxcOutputKind kind);
    ComResult (*output)(void *self, DxcOutputKind kind, const ComId *id, void **output, DxcBlob **wide_name);
    uint32_t (*output_count)(void *self);
    DxcOutputKind (*kind_at)(void *self, uint32_t index);
    DxcOutputKind (*primary_kind)(void *self);
};

// IDxcCompiler3.
#define ID_DXC_COMPILER COM_ID(228b4687, 5a6a, 4730, 900c, 9702b2203f54)
struct DxcCompilerMethods {
    ComMethods com;
    ComResult (*compile)(void *self, const DxcBuffer *source, const wchar_t **words, uint32_t word_count,
                         DxcIncludeHandler *includes, const ComId *id, void **result);
    ComResult (*disassemble)(void *self, const DxcBuffer *object, const ComId *id, void **result);
};

// IDxcCompiler and IDxcCompiler2, which adds the last method.
#define ID_DXC_OLD_COMPILER COM_ID(8c210bf3, 011f, 4422, 8d70, 6f9acb8db617)
#define ID_DXC_OLD_COMPILER_2 COM_ID(a005a9d9, b8bb, 4594, b5c9, 0e633bec4d37)
struct DxcOldCompilerMethods {
    ComMethods com;
    ComResult (*compile)(void *self, DxcBlob *source, const wchar_t *name, const wchar_t *entry, const wchar_t *profile,
                         const wchar_t **words, uint32_t word_count, const DxcDefine *defines, uint32_t define_count,
                         DxcIncludeHandler *includes, DxcResult **result);
    ComResult (*preprocess)(void *self, DxcBlob *source, const wchar_t *name, const wchar_t **words,
                            uint32_t word_count, const DxcDefine *defines, uint32_t define_count,
                            DxcIncludeHandler *includes, DxcResult **result);
    ComResult (*disassemble)(void *self, DxcBlob *object, DxcBlob **text);
    ComResult (*compile_with_debug)(void *self, DxcBlob *source, const wchar_t *name, const wchar_t *entry,
                                    const wchar_t *profile, const wchar_t **words, uint32_t word_count,
                                    const DxcDefine *defines, uint32_t define_count, DxcIncludeHandler *includes,
                                    DxcResult **result, wchar_t **debug_name, DxcBlob **debug_database);
};

#define ID_DXC_UTILS COM_ID(4605c4cb, 2019, 492a, ada4, 65f20bb7d67f)
struct DxcUtilsMethods {
    ComMethods com;
    ComResult (*slice)(void *self, DxcBlob *whole, uint32_t offset, uint32_t size, DxcBlob **blob);
    ComResult (*borrow)(void *self, const void *data, uint32_t size, uint32_t code_page, DxcBlob **blob);
    ComResult (*adopt)(void *self, const void *data, ComAllocator *allocator, uint32_t size, uint32_t code_page,
                       DxcBlob **blob);
    ComResult (*copy)(void *self, const void *data, uint32_t size, uint32_t code_page, DxcBlob **blob);
    ComResult (*load_file)(void *self, const wchar_t *path, uint32_t *code_page, DxcBlob **blob);
    ComResult (*create_stream)(void *self, DxcBlob *blob, void **stream);
    ComResult (*create_include_handler)(void *self, DxcIncludeHandler **handler);
    ComResult (*to_utf8)(void *self, DxcBlob *blob, DxcBlob **text);
    ComResult (*to_wide)(void *self, DxcBlob *blob, DxcBlob **text);
    ComResult (*container_part)(void *self, const DxcBuffer *container, uint32_t name, void **data, uint32_t *size);
    ComResult (*create_reflection)(void *self, const DxcBuffer *container, const ComId *id, void **reflection);
    ComResult (*build_arguments)(void *self, const wchar_t *name, const wchar_t *entry, const wchar_t *profile,
                                 const wchar_t **words, uint32_t word_count, const DxcDefine *defines,
                                 uint32_t define_count, DxcArguments **arguments);
    ComResult (*read_debug_database)(void *self, DxcBlob *database, DxcBlob **hash, DxcBlob **container);
};

// IDxcLibrary.
#define ID_DXC_OLD_UTILS COM_ID(e5204dc7, d18c, 4c3c, bdfb, 851673980fe7)
struct DxcOldUtilsMethods {
    ComMethods com;
    ComResult (*set_allocator)(void *self, ComAllocator *allocator);
    ComResult (*slice)(void *self, DxcBlob *whole, uint32_t offset, uint32_t size, DxcBlob **blob);
    ComResult (*load_file)(void *self, const wchar_t *path, uint32_t *code_page, DxcBlob **blob);
    ComResult (*borrow)(void *self, const void *data, uint32_t size, uint32_t code_page, DxcBlob **blob);
    ComResult (*copy)(void *self, const void *data, uint32_t size, uint32_t code_page, DxcBlob **blob);
    ComResult (*adopt)(void *self, const void *data, ComAllocator *allocator, uint32_t size, uint32_t code_page,
                       DxcBlob **blob);
    ComResult (*create_include_handler)(void *self, DxcIncludeHandler **handler);
    ComResult (*create_stream)(void *self, DxcBlob *blob, void **stream);
    ComResult (*to_utf8)(void *self, DxcBlob *blob, DxcBlob **text);
    ComResult (*to_wide)(void *self, DxcBlob *blob, DxcBlob **text);
};

// IDxcVersionInfo and IDxcVersionInfo2, which adds the last method. Texts are for CoTaskMemFree, which is `free` on
// Linux.
#define ID_DXC_VERSION COM_ID(b04f5b50, 2059, 4f12, a8ff, a1e0cde1cc7e)
#define ID_DXC_VERSION_2 COM_ID(fb6904c4, 42f0, 4b62, 9c46, 983af7da7c83)
struct DxcVersionMethods {
    ComMethods com;
    ComResult (*version)(void *self, uint32_t *major, uint32_t *minor);
    ComResult (*flags)(void *self, uint32_t *flags);
    ComResult (*commit)(void *self, uint32_t *count, char **hash);
};

// IDxcVersionInfo3.
#define ID_DXC_VERSION_TEXT COM_ID(5e13e843, 9d25, 473c, 9ad2, 03b2d0b44b1e)
struct DxcVersionTextMethods {
    ComMethods com;
    ComResult (*text)(void *self, char **text);
};

// A part's name is its four letters as a number.
#define ID_DXC_CONTAINER_REFLECTION COM_ID(d2c21b26, 8350, 4bdc, 976a, 331ce6f4c54c)
struct DxcContainerReflectionMethods {
    ComMethods com;
    ComResult (*load)(void *self, DxcBlob *container);
    ComResult (*part_count)(void *self, uint32_t *count);
    ComResult (*part_name)(void *self, uint32_t index, uint32_t *name);
    ComResult (*part_content)(void *self, uint32_t index, DxcBlob **content);
    ComResult (*find_part)(void *self, uint32_t name, uint32_t *index);
    ComResult (*reflect_part)(void *self, uint32_t index, const ComId *id, void **reflection);
};

#define ID_DXC_CONTAINER_BUILDER COM_ID(334b1f50, 2292, 4b35, 99a1, 25588d8c17fe)
struct DxcContainerBuilderMethods {
    ComMethods com;
    ComResult (*load)(void *self, DxcBlob *container);
    ComResult (*add_part)(void *self, uint32_t name, DxcBlob *content);
    ComResult (*remove_part)(void *self, uint32_t name);
    ComResult (*write)(void *self, DxcResult **result);
};

#define ID_DXC_VALIDATOR COM_ID(a6e82bd2, 1fd7, 4826, 9811, 2857e797f49a)
#define ID_DXC_VALIDATOR_2 COM_ID(458e1fd1, b1b2, 4750, a6e1, 9c10f03bed92)
struct DxcValidatorMethods {
    ComMethods com;
    ComResult (*validate)(void *self, DxcBlob *container, uint32_t flags, DxcResult **result);
    ComResult (*validate_with_debug)(void *self, DxcBlob *container, uint32_t flags, DxcBuffer *debug_bitcode,
                                     DxcResult **result);
};
