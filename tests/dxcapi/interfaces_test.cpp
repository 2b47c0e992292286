// dxc_interfaces_test LIBRARY kiln|dxc. DXC's own library passes these checks too, but for those that `main` leaves
// out.
#include "interfaces.h"
#include "unit/check.h"

#include <fstream>
#include <map>
#include <thread>
#ifdef CAN_LIMIT_MEMORY
#include <sys/resource.h>
#endif
#ifdef __SSE__
#include <xmmintrin.h>
#endif

static const std::string PIXEL = "cbuffer Colours : register(b2) { float4 tint; };\n"
                                 "[RootSignature(\"CBV(b2)\")] float4 main() : SV_Target { return tint; }\n";
static const std::string INCLUDING = "#include \"value.h\"\nRWBuffer<uint> results;\n"
                                     "[numthreads(VALUE, 1, 1)] void main() { results[0] = VALUE; }\n";

static bool has(const std::string &text, const std::string &part) {
    return text.find(part) != std::string::npos;
}

static Number part_name(const char *letters) {
    Number name;
    memcpy(&name, letters, sizeof name);
    return name;
}

// For the test's own objects, which live on its stack.
template <typename Base> struct Counted : Base {
    unsigned long references = 1;

    Result QueryInterface(const Guid &, void **object) override {
        *object = nullptr;
        return NO_INTERFACE;
    }
    unsigned long AddRef() override {
        return ++references;
    }
    unsigned long Release() override {
        return --references;
    }
};

struct OwnBlob : Counted<Blob> {
    std::string content;

    OwnBlob(std::string text = "") : content(std::move(text)) {
    }
    void *GetBufferPointer() override {
        return content.data();
    }
    size_t GetBufferSize() override {
        return content.size();
    }
};

struct MemoryFiles : Counted<IncludeHandler> {
    std::map<std::wstring, OwnBlob> files;
    std::vector<std::wstring> asked;

    Result LoadSource(Wide name, Blob **content) override {
        std::wstring path = name;
        for (wchar_t &letter : path)
            letter = letter == (sizeof(wchar_t) == 2 ? '\\' : '/') ? '/' : letter == '/' ? '?' : letter;
        asked.push_back(path);
        *content = files.count(path) ? &files[path] : nullptr;
        return *content && (*content)->AddRef() ? 0 : FAILURE;
    }
};

struct CountingAllocator : Counted<Allocator> {
    void *freed = nullptr, *watched = nullptr;

    void *Alloc(size_t size) override {
        return malloc(size);
    }
    void *Realloc(void *memory, size_t size) override {
        return realloc(memory, size);
    }
    void Free(void *memory) override {
        if (memory == watched)
            freed = memory;
        else
            free(memory);
    }
};

static bool has_part(const Library &library, const std::string &container, const char *name) {
    Buffer buffer{container.data(), container.size(), 0};
    void *data;
    Number size;
    return library.create<Utils>()->GetDxilContainerPart(&buffer, part_name(name), &data, &size) == 0;
}

static void check_objects(const Library &library) {
    Owned<Compiler3> compiler = library.create<Compiler3>();
    CHECK(compiler.as<Compiler2>().as<Unknown>().object == compiler.as<Unknown>().object);
    CHECK(compiler->AddRef() == 2 && compiler->Release() == 1);
    void *none = &none;
    CHECK(compiler->QueryInterface(Utils::id, &none) == NO_INTERFACE);
    CHECK(library.create_instance(Utils::class_id, Compiler3::id, &none) == NO_INTERFACE && !none);
    CountingAllocator allocator;
    Owned<Utils> utils;
    CHECK(library.create_instance_2(&allocator, Utils::class_id, Utils::id, utils.place()) == 0);
    Number major, minor, flags;
    CHECK(compiler.as<VersionInfo2>()->GetVersion(&major, &minor) == 0 && major == 1 && minor >= 9);
    CHECK(compiler.as<VersionInfo2>()->GetFlags(&flags) == 0 && !flags);
    char *hash;
    CHECK(compiler.as<VersionInfo2>()->GetCommitInfo(&flags, &hash) == 0 && strlen(hash) == 8);
    CoTaskMemFree(hash);
}

static void check_blobs(const Library &library) {
    Owned<Utils> utils = library.create<Utils>();
    const char text[] = "\xEF\xBB\xBFgr\xC3\xBCn";
    Owned<BlobEncoding> copy, pinned, empty, unknown;
    CHECK(utils->CreateBlob(text, 8, UTF8, &copy.object) == 0 && copy->GetBufferSize() == 6);
    CHECK(copy.as<BlobUtf8>()->GetStringLength() == 5 && !copy.as<BlobWide>());
    CHECK(utils->CreateBlobFromPinned(text, 8, UTF8, &pinned.object) == 0);
    CHECK(pinned->GetBufferPointer() == text + 3 && pinned->GetBufferSize() == 5 && !pinned.as<BlobUtf8>());
    CHECK(utils->CreateBlob("", 0, UTF8, &empty.object) == 0 && !empty->GetBufferSize());
    CHECK_TEXT(empty.as<BlobUtf8>()->GetStringPointer(), "");
    CHECK(utils->CreateBlob(text, 8, 0, &unknown.object) == 0 && unknown->bytes() == text);

    Owned<BlobWide> wide;
    Owned<BlobUtf8> narrow;
    CHECK(utils->GetBlobAsWide(unknown, &wide.object) == 0 && wide->GetStringPointer() == std::wstring(L"gr\u00FCn"));
    CHECK(wide->GetStringLength() == 4 && wide->GetBufferSize() == 5 * sizeof(wchar_t));
    Bool is_known;
    Number code_page;
    CHECK(wide->GetEncoding(&is_known, &code_page) == 0 && is_known && code_page == WIDE);
    CHECK(utils->GetBlobAsUtf8(wide, &narrow.object) == 0);
    CHECK_TEXT(narrow->GetStringPointer(), text + 3);

    OwnBlob own("0123456789");
    {
        Owned<Blob> slice, beyond;
        CHECK(utils->CreateBlobFromBlob(&own, 2, 3, &slice.object) == 0 && slice->bytes() == "234" &&
              own.references == 2);
        CHECK(utils->CreateBlobFromBlob(&own, 8, 3, &beyond.object) == INVALID_ARGUMENT);
    }
    CHECK(own.references == 1);
    CountingAllocator allocator;
    BlobEncoding *moved;
    allocator.watched = own.content.data();
    CHECK(utils->MoveToBlob(allocator.watched, &allocator, 10, 0, &moved) == 0 && !allocator.freed);
    CHECK(moved->Release() == 0 && allocator.freed && allocator.references == 1);
}

static void check_files_and_old_library(const Library &library) {
    std::ofstream("value.h") << "#define VALUE 5";
    Owned<OldLibrary> old = library.create<Utils>().as<OldLibrary>();
    Owned<BlobEncoding> file, missing, pinned, copy, wide, narrow;
    CHECK(old->CreateBlobFromFile(L"value.h", nullptr, &file.object) == 0 && file->bytes() == "#define VALUE 5");
    CHECK(old->CreateBlobFromFile(L"missing.h", nullptr, &missing.object) < 0 && !missing);
    CHECK(old->CreateBlobWithEncodingFromPinned(PIXEL.data(), 3, 0, &pinned.object) == 0 &&
          pinned->GetBufferPointer() == PIXEL.data());
    CHECK(old->CreateBlobWithEncodingOnHeapCopy(PIXEL.data(), 3, UTF8, &copy.object) == 0 &&
          copy->GetBufferSize() == 4);
    CHECK(old->GetBlobAsWide(copy, &wide.object) == 0 && wide.as<BlobWide>());
    CHECK(old->GetBlobAsUtf8(wide, &narrow.object) == 0 && narrow->bytes() == copy->bytes());
    Owned<IncludeHandler> disk;
    CHECK(old->CreateIncludeHandler(&disk.object) == 0);
    CHECK(has(library.reflect(library.compile(INCLUDING, {L"-Tcs_6_0"}, disk)->primary()), " x=5 "));
    remove("value.h");
    CHECK(library.compile(INCLUDING, {L"-Tcs_6_0"}, disk)->status() == FAILURE);
}

static void check_arguments(const Library &library) {
    Wide words[] = {L"-E", L"other", L"/Tvs_6_0", L"-Zpr"};
    Define defines[] = {{L"A", L"1"}, {L"B", nullptr}};
    Owned<CompilerArgs> arguments;
    CHECK(library.create<Utils>()->BuildArguments(L"a.hlsl", L"main", L"ps_6_0", words, 4, defines, 2,
                                                  &arguments.object) == 0);
    CHECK(arguments->AddArguments(words + 3, 1) == 0 && arguments->AddDefines(defines + 1, 1) == 0);
    std::wstring line;
    for (Number i = 0; i < arguments->GetCount(); i++)
        line += arguments->GetArguments()[i] + std::wstring(L" ");
    CHECK(line == L"a.hlsl -E main -T ps_6_0 -Zpr -D A=1 -D B -Zpr -D B ");
}

static void check_loose_words(const Library &library) {
    auto text_with = [&](std::vector<Wide> words) {
        words.push_back(L"-P");
        return library.compile("[A]", words)->primary();
    };
    for (Wide define : {L"A=7", L" A=7", L"A =7", L"A = 7", L"A=7\n"})
        CHECK(has(text_with({L"-D", define}), "[7]"));
    CHECK(has(text_with({L"-D  A=7"}), "[7]") && has(text_with({L"-D ", L"A=7"}), "[7]"));
    CHECK(has(text_with({L"-D", L"A 7"}), "[7 1]") && has(text_with({L"-D", L"A "}), "[1]"));
    for (Wide flag : {L"-D", L"-I", L"-E", L"-Fo"})
        CHECK(has(text_with({flag, L"", L"-DA=7"}), "[7]"));

    MemoryFiles memory;
    memory.files[L"./inc/value.h"].content = "#define VALUE 3";
    CHECK(library.compile(INCLUDING, {L"-T cs_6_0", L"-E main", L"-HV 2021", L"-I inc"}, &memory)->status() == 0);
    CHECK(library.compile(INCLUDING, {L"inc/a.hlsl", L"", L"-Tcs_6_0"}, &memory)->status() == 0);
}

static void check_texts(const Library &library) {
    std::string nul(1, 0);
    MemoryFiles memory;
    memory.files[L"./value.h"].content = "// first\n" + nul + "#define VALUE 3\n" + nul;
    CHECK(has(library.reflect(library.compile("// start\n" + nul + INCLUDING, {L"-Tcs_6_0"}, &memory)->primary()),
              " x=3 "));

    Owned<FullResult> wrong = library.compile("\xEF\xBB\xBFnothing a;", {L"-Tps_6_0", L"-encoding", L"wide"});
    Owned<BlobWide> errors = wrong->output(ERRORS).as<BlobWide>();
    CHECK(errors && std::wstring(errors->GetStringPointer()).find(L"'nothing'") != std::wstring::npos);
    CHECK(library.compile(PIXEL, {L"-Tps_6_0", L"-encoding", L"latin"})->status() == INVALID_ARGUMENT);

    Owned<BlobWide> none;
    CHECK(library.create<Utils>()->GetBlobAsWide(library.compile(PIXEL, {L"-Tps_6_0"})->output(ERRORS), &none.object) ==
          0);
    CHECK(!none->GetBufferSize() && none->GetBufferPointer() && !*static_cast<Wide>(none->GetBufferPointer()));
}

static Result status_of_validation(const Library &library, const std::string &container, Number flags) {
    OwnBlob blob(container);
    Owned<OperationResult> result;
    CHECK(library.create<Validator2>()->ValidateWithDebug(&blob, flags, nullptr, &result.object) == 0);
    return result->status();
}

static void check_validator(const Library &library) {
    enum { IN_PLACE = 1, ROOT_SIGNATURE_ONLY = 2 };
    Owned<Validator2> validator = library.create<Validator2>();
    Number major, minor;
    CHECK(validator.as<VersionInfo>()->GetVersion(&major, &minor) == 0 && major == 1 && minor >= 9);
    OwnBlob object(library.compile(PIXEL, {L"-Tps_6_0", L"-Vd"})->primary());
    Owned<OperationResult> passed, none;
    Owned<BlobEncoding> pinned;
    library.create<Utils>()->CreateBlobFromPinned(object.content.data(), object.content.size(), 0, &pinned.object);
    CHECK(validator->Validate(pinned, IN_PLACE, &passed.object) == 0 && passed->status() == 0);
    CHECK(passed->primary() == object.content && object.content.substr(4, 16) != std::string(16, 0));
    CHECK(validator->Validate(&object, 8, &none.object) == INVALID_ARGUMENT && !none);
    CHECK(status_of_validation(library, object.content, ROOT_SIGNATURE_ONLY) == 0);
    CHECK(status_of_validation(library, library.compile(PIXEL, {L"-Tps_6_0", L"-Qstrip_rootsignature"})->primary(),
                               ROOT_SIGNATURE_ONLY) < 0);
    CHECK(status_of_validation(library, "no container", 0) < 0);
    object.content[object.content.find("SFI0") + 8] ^= 1;
    CHECK(status_of_validation(library, object.content, 0) < 0);

    OwnBlob preview(library.compile(PIXEL, {L"-Tps_6_10"})->primary());
    CHECK(status_of_validation(library, preview.content, 0) == 0);
}

static void check_outputs(const Library &library) {
    Owned<FullResult> result =
        library.compile(PIXEL, {L"-Tps_6_0", L"-Zi", L"-Fo", L"a.bin", L"-Fd", L"a.pdb", L"-Qstrip_reflect"});
    CHECK(result->status() == 0 && result->PrimaryOutput() == OBJECT && result->text(ERRORS).empty());
    CHECK(result->GetNumOutputs() == 7 && result->GetOutputByIndex(2) == PDB && !result->HasOutput(HLSL));
    Owned<Blob> object, database, hash, inner;
    Owned<BlobWide> name, database_name;
    CHECK(result->GetOutput(OBJECT, Blob::id, object.place(), &name.object) == 0 &&
          name->GetStringPointer() == std::wstring(L"a.bin"));
    CHECK(result->GetOutput(PDB, Blob::id, database.place(), &database_name.object) == 0);
    CHECK(database_name->GetStringPointer() == std::wstring(L"a.pdb"));
    CHECK(!has_part(library, object->bytes(), "ILDB") && !has_part(library, object->bytes(), "STAT") &&
          has_part(library, object->bytes(), "ILDN"));
    CHECK(library.create<Utils>()->GetPDBContents(database, &hash.object, &inner.object) == 0);
    CHECK(hash->bytes() == result->output(SHADER_HASH)->bytes().substr(4) && has_part(library, inner->bytes(), "ILDB"));
    CHECK(has(library.reflect(result->output(REFLECTION)->bytes()), "variable Colours.tint: offset=0 size=16"));
    CHECK(has(library.reflect(database->bytes()), "variable Colours.tint: offset=0 size=16"));
    CHECK(has(library.reflect(object->bytes()), "binding : type=0 point=2"));
    CHECK(has_part(library, result->output(ROOT_SIGNATURE)->bytes(), "RTS0"));
    CHECK(has_part(library, library.compile(PIXEL, {L"-Tps_6_0", L"-Zi", L"-Qembed_debug"})->primary(), "ILDB"));

    Owned<FullResult> module = library.compile(PIXEL, {L"-Tps_6_0", L"-spirv"});
    CHECK(module->primary().substr(0, 4) == "\x03\x02\x23\x07" && !module->HasOutput(REFLECTION));
}

static void check_errors(const Library &library) {
    Owned<FullResult> wrong =
        library.compile("\nfloat4 main() : SV_Target { return nothing; }", {L"sky.hlsl", L"-Tps_6_0"});
    CHECK(wrong->status() == FAILURE && has(wrong->text(ERRORS), "sky.hlsl:2:36: error: ") && wrong->primary().empty());
    CHECK(wrong->HasOutput(OBJECT) && !wrong->HasOutput(SHADER_HASH));
    CHECK(has(library.compile("x", {L"sky.hlsl", L"-Tps_6_0", L"-fdiagnostics-format=msvc"})->text(ERRORS),
              "sky.hlsl(1,"));
    Owned<FullResult> warned = library.compile("float2 main(float3 a : A) : SV_Target { return a; }", {L"-Tps_6_0"});
    CHECK(warned->status() == 0 && has(warned->text(ERRORS), "hlsl.hlsl:1:48: warning: "));
    Owned<FullResult> refused = library.compile(PIXEL, {L"-Tps_6_0", L"-nonsense"});
    CHECK(refused->status() == INVALID_ARGUMENT && has(refused->output(ERRORS)->bytes(), "nonsense"));
    CHECK(library.compile(PIXEL, {})->status() < 0);
    CHECK(library.compile(INCLUDING, {L"-Tcs_6_0"})->status() == FAILURE);
    void *none;
    CHECK(library.create<Compiler3>()->Compile(nullptr, nullptr, 0, nullptr, FullResult::id, &none) ==
          INVALID_ARGUMENT);
}

static void check_includes(const Library &library) {
    MemoryFiles memory;
    memory.files[L"./inc/value.h"].content = "#include \"../deep.h\"";
    memory.files[L"./inc/../deep.h"].content = "#define VALUE 3";
    std::vector<Wide> words = {L"src/a.hlsl", L"-Tcs_6_0", L"-I", L"inc"};
    auto compile_with = [&](Wide flag) {
        std::vector<Wide> all = words;
        all.push_back(flag);
        return library.compile(INCLUDING, all, &memory);
    };
    CHECK(has(compile_with(L"-Vi")->text(REMARKS), "deep.h], stack top [1]"));
    CHECK((memory.asked == std::vector<std::wstring>{L"./src/value.h", L"./inc/value.h", L"./inc/../deep.h"}));
    CHECK(has(compile_with(L"-P")->text(HLSL), "results[0] = 3;"));
    std::string rule = compile_with(L"-MD")->text(TEXT);
    CHECK(has(rule, "src/a.hlsl: ") && has(rule, "deep.h"));

    // Each call sees the header as it is then, and one that comes to hide it.
    for (int value = 1; value < 10; value++) {
        memory.files[value < 7 ? L"./inc/../deep.h" : L"./src/value.h"].content =
            "#define VALUE " + std::to_string(value);
        CHECK(has(library.reflect(compile_with(L"-O3")->primary()), " x=" + std::to_string(value) + " "));
    }
    memory.files[L"./private"].content = "note";
    CHECK(has_part(
        library,
        library
            .compile(PIXEL, {L"-Tps_6_0", L"-setprivate", sizeof(wchar_t) == 2 ? L".\\private" : L"./private"}, &memory)
            ->primary(),
        "PRIV"));
    for (auto &file : memory.files)
        CHECK(file.second.references == 1);
    CHECK(memory.references == 1);
}

static void check_old_compiler(const Library &library) {
    Owned<Compiler2> compiler = library.create<Compiler3>().as<Compiler2>();
    std::wstring text = L"// gr\u00FCn\nfloat4 pixel() : SV_Target { return RED; }";
    Owned<BlobEncoding> source, listing;
    library.create<Utils>()->CreateBlob(text.data(), text.size() * sizeof(wchar_t), WIDE, &source.object);
    Define red{L"RED", L"0.25"};
    Wide debug = L"-Zi";
    Owned<OperationResult> embedded, apart, preprocessed;
    CHECK(compiler->Compile(source, L"a.hlsl", L"pixel", L"ps_6_0", &debug, 1, &red, 1, nullptr, &embedded.object) ==
          0);
    CHECK(embedded->status() == 0 && has_part(library, embedded->primary(), "ILDB"));
    wchar_t *name;
    Owned<Blob> database, object;
    CHECK(compiler->CompileWithDebug(source, L"a.hlsl", L"pixel", L"ps_6_0", &debug, 1, &red, 1, nullptr, &apart.object,
                                     &name, &database.object) == 0);
    CHECK(!has_part(library, apart->primary(), "ILDB") && has(database->bytes(), "ILDB") &&
          std::wstring(name).substr(32) == L".pdb");
    CoTaskMemFree(name);
    apart->GetResult(&object.object);
    CHECK(compiler->Disassemble(object, &listing.object) == 0);
    CHECK(has(listing->bytes(), "call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float 2.500000e-01)"));
    CHECK(compiler->Preprocess(source, L"a.hlsl", nullptr, 0, &red, 1, nullptr, &preprocessed.object) == 0);
    CHECK(has(preprocessed->primary(), "return 0.25;"));
}

static void check_containers(const Library &library) {
    OwnBlob object(library.compile(PIXEL, {L"-Tps_6_0"})->primary()), note("note");
    Owned<ContainerReflection> parts = library.create<ContainerReflection>();
    Number count, index, name;
    CHECK(parts->GetPartCount(&count) < 0 && parts->Load(&note) == INVALID_ARGUMENT);
    CHECK(parts->Load(&object) == 0 && parts->GetPartCount(&count) == 0 && count == 8);
    CHECK(parts->FindFirstPartKind(part_name("PRIV"), &index) < 0 && parts->GetPartKind(count, &name) < 0);
    CHECK(parts->FindFirstPartKind(part_name("DXIL"), &index) == 0 && parts->GetPartKind(index, &name) == 0 &&
          name == part_name("DXIL"));
    Owned<Blob> code;
    Owned<Unknown> reflection, other;
    CHECK(parts->GetPartContent(index, &code.object) == 0 &&
          has(library.reflect(code->bytes()), "output 0: name=SV_TARGET"));
    CHECK(parts->GetPartReflection(index, Unknown::id, reflection.place()) == 0);
    CHECK(parts->GetPartReflection(index, Blob::id, other.place()) == NO_INTERFACE &&
          parts->GetPartReflection(0, Unknown::id, other.place()) < 0);

    Owned<ContainerBuilder> builder = library.create<ContainerBuilder>();
    Owned<OperationResult> changed, refused;
    CHECK(builder->Load(&object) == 0 && builder->RemovePart(part_name("DXIL")) == INVALID_ARGUMENT);
    CHECK(builder->RemovePart(part_name("RTS0")) == 0 && builder->RemovePart(part_name("RTS0")) < 0);
    CHECK(builder->AddPart(part_name("PRIV"), &note) == 0 && builder->AddPart(part_name("PRIV"), &note) < 0);
    CHECK(builder->SerializeContainer(&changed.object) == 0 && changed->status() == 0);
    CHECK(has_part(library, changed->primary(), "PRIV") && !has_part(library, changed->primary(), "RTS0"));
    CHECK(changed->primary().substr(4, 16) != std::string(16, 0));
    OwnBlob unfitting(
        library.compile("#define SIGNATURE \"CBV(b7)\"", {L"-Trootsig_1_1", L"-ESIGNATURE"})->primary().substr(44));
    CHECK(builder->AddPart(part_name("RTS0"), &unfitting) == 0 && builder->SerializeContainer(&refused.object) == 0 &&
          refused->status() < 0);
}

static void check_threads(const Library &library) {
    std::vector<std::thread> threads(8);
    for (size_t i = 0; i < threads.size(); i++)
        threads[i] = std::thread([&library, i] {
            MemoryFiles memory;
            for (size_t value = 20 * i + 1; value <= 20 * i + 20; value++) {
                memory.files[L"./value.h"].content = "#define VALUE " + std::to_string(value);
                CHECK(has(library.reflect(library.compile(INCLUDING, {L"-Tcs_6_0"}, &memory)->primary()),
                          " x=" + std::to_string(value) + " "));
            }
        });
    for (std::thread &thread : threads)
        thread.join();
}

static void check_floating_point_modes(const Library &library) {
    std::string source =
        "RWStructuredBuffer<double> results;\n[numthreads(1, 1, 1)] void main() { results[0] = 1e-300L * 1e-20L; }";
    std::string usual = library.compile(source, {L"-Tcs_6_0"})->primary();
    CHECK(!usual.empty());
#ifdef __SSE__
    unsigned saved = _mm_getcsr(), flushing = (saved | 0x8040) & ~0x3Fu;
    _mm_setcsr(flushing);
    CHECK(library.compile(source, {L"-Tcs_6_0"})->primary() == usual && (_mm_getcsr() & ~0x3Fu) == flushing);
    _mm_setcsr(saved);
#endif
}

// Each shorter container, and each with one byte changed, is read or refused.
static void check_damage(const Library &library, const std::string &whole) {
    Owned<Compiler3> compiler = library.create<Compiler3>();
    CHECK(!library.reflect(whole).empty());
    for (size_t i = 0; i < whole.size(); i++) {
        std::string changed = whole;
        changed[i] ^= 1 << i % 8;
        library.reflect(changed);
        library.reflect(whole.substr(0, i));
        Buffer buffer{changed.data(), changed.size(), 0};
        Owned<FullResult> listing;
        CHECK((compiler->Disassemble(&buffer, FullResult::id, listing.place()) == 0) == bool(listing));
    }
}

// With more and more address space, each call fails cleanly until one has enough.
static void check_lack_of_memory([[maybe_unused]] const Library &library) {
#ifdef CAN_LIMIT_MEMORY
    MemoryFiles memory;
    memory.files[L"./value.h"].content = "RWBuffer<float4> data;\n" + std::string(3 << 20, ' ');
    std::string source = "#include \"value.h\"\n[numthreads(1, 1, 1)] void main() { [unroll] for (uint i = 0; i < "
                         "1000; i++) data[i] = sin(data[i]); }";
    Buffer buffer{source.data(), source.size(), 0};
    Wide profile = L"-Tcs_6_0";
    Owned<Compiler3> compiler = library.create<Compiler3>();
    Owned<FullResult> result;
    rlimit usual, limited;
    CHECK(getrlimit(RLIMIT_AS, &usual) == 0);
    int failures = 0;
    for (rlim_t room = 1 << 20; !result; room += 1 << 20, failures++) {
        rlim_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages;
        limited = {pages * 4096 + room, usual.rlim_max};
        CHECK(setrlimit(RLIMIT_AS, &limited) == 0);
        Result outcome = compiler->Compile(&buffer, &profile, 1, &memory, FullResult::id, result.place());
        CHECK(setrlimit(RLIMIT_AS, &usual) == 0 && outcome == (result ? 0 : OUT_OF_MEMORY));
        CHECK(memory.files[L"./value.h"].references == 1);
    }
    CHECK(failures > 1 && result->status() == 0);
#endif
}

// Those of docs/limits.md, for what does not come from a file.
static void check_limits(const Library &library) {
    MemoryFiles memory;
    auto refuses = [&](const std::string &source, const std::vector<Wide> &words, const char *limit) {
        Owned<FullResult> result = library.compile(source, words, &memory);
        return result->status() < 0 && has(result->text(ERRORS), limit);
    };
    std::string &header = memory.files[L"./value.h"].content = std::string((64 << 20) + 1, ' ');
    CHECK(refuses(header, {L"-Tcs_6_0"}, "limit of 64 MiB"));
    CHECK(refuses(INCLUDING, {L"-Tcs_6_0"}, "limit of 64 MiB"));
    header = "#include \"value.h\"\n";
    CHECK(refuses(INCLUDING, {L"-Tcs_6_0"}, "include cycle"));
    std::vector<std::wstring> defines(100000);
    std::vector<Wide> words{L"-Tps_6_0"};
    for (std::wstring &define : defines)
        words.push_back((define = L"-DV" + std::to_wstring(words.size())).c_str());
    CHECK(refuses(PIXEL, words, "limit of 8192"));
    words.resize(1 + 8192);
    CHECK(library.compile(PIXEL, words)->status() == 0);
}

static void check_kilns_own(const Library &library) {
    void *none = &none;
    Guid linker{"EF6A8087-B0EA-4D56-9E45-D07E1A8B7806"};
    CHECK(library.create_instance(linker, Unknown::id, &none) == NO_INTERFACE && !none);
    std::u16string text = u"\uFEFF// \U0001F525\nfloat4 main() : SV_Target { return 1; }";
    std::string units(reinterpret_cast<const char *>(text.data()), 2 * text.size());
    CHECK(library.compile(units, {L"-Tps_6_0"})->status() == 0);
    CHECK(has(library.compile(units + "x", {L"-Tps_6_0"})->text(ERRORS), "ends within a character"));
    CHECK(has(library.compile(PIXEL, {L"-Tps_6_0", L"-spirv", L"-fspv-target-env=x"})->text(ERRORS), "vulkan1.3"));
    CHECK(has(library.compile("x", {L"\U0001F525.hlsl", L"-Tps_6_0"})->text(ERRORS), "\xF0\x9F\x94\xA5.hlsl:1:1"));

    OwnBlob preview(library.compile(PIXEL, {L"-Tps_6_10"})->primary());
    Owned<ContainerBuilder> builder = library.create<ContainerBuilder>();
    Owned<OperationResult> stripped;
    CHECK(builder->Load(&preview) == 0 && builder->RemovePart(part_name("STAT")) == 0);
    CHECK(builder->SerializeContainer(&stripped.object) == 0 &&
          stripped->primary().substr(4, 16) == std::string(16, 2));

    MemoryFiles memory;
    memory.files[L"./a/../value.h"].content = memory.files[L"./value.h"].content =
        "#pragma once\nstatic const int VALUE = 2;";
    CHECK(library.compile("#include \"a/../value.h\"\n" + INCLUDING, {L"-Tcs_6_0"}, &memory)->status() == 0);

    std::string source = "struct Light { float3x2 turn; uint kinds[2]; };\nStructuredBuffer<Light> lights; "
                         "RWBuffer<float> sums; uint count;\n"
                         "[shader(\"compute\")] [numthreads(1, 1, 1)] void main() { for (uint i = 0; i < count; i++) "
                         "sums[i] = lights[i].turn._21; }";
    check_damage(library, library.compile(source, {L"-Tlib_6_6"})->primary());
    check_damage(library, library.compile(PIXEL, {L"-Tps_6_0", L"-Zi"})->output(PDB)->bytes());
}

int main(int, char **words) {
    Library library(words[1]);
    bool is_kiln = words[2] != std::string("dxc");
    if (is_kiln) // first, while the heap has nothing to spare
        check_lack_of_memory(library);
    for (auto check : {check_objects, check_blobs, check_files_and_old_library, check_arguments, check_loose_words,
                       check_texts, check_validator, check_outputs, check_errors, check_includes, check_old_compiler,
                       check_containers, check_threads, check_floating_point_modes})
        check(library);
    char *version;
    CHECK(library.create<Compiler3>().as<VersionInfo3>()->GetCustomVersionString(&version) == 0);
    if (is_kiln) {
        CHECK(has(version, "Kiln "));
        check_limits(library);
        check_kilns_own(library);
    }
    CoTaskMemFree(version);
}
