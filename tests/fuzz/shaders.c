// Sources and modules. No file is read: each name that ends in ".h" is the input again.
#include "fuzz.h"

#include "bundle/reflection_encode.h"
#include "bundle/spirv_encode.h"
#include "compile/compile.h"
#include "glsl/items.h"
#include "init/survey.h"
#include "reflect/reflect.h"
#include "runtime/internal.h"
#include "spirv/binary.h"
#include "spirv/strip.h"

static ReadStatus read_again(void *context, Arena *arena, const char *path, Bytes *content) {
    const Bytes *input = context;
    if (!text_ends_with(path, ".h"))
        return READ_MISSING;
    *content = (Bytes){text_from_bytes(arena, *input), input->size};
    return READ_DONE;
}

static Strings list_one_header(void *context, Arena *arena, const char *folder) {
    (void)context, (void)folder;
    Strings names = {0};
    ARRAY_PUSH(arena, names, "Common.h");
    return names;
}

bool fuzz_preprocessor(Arena *arena, Bytes input) {
    SourceCache *cache = source_cache_create((SourceReader){&input, read_again, list_one_header, NULL});
    PreprocessJob jobs[] = {
        {.dialect = DIALECT_GLSL}, {.directives_only = true}, {.expand_before_pasting = input.size % 2}};
    bool accepted = false;
    for (PreprocessJob *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        job->path = "input.h";
        ARRAY_PUSH(arena, job->defines, "GIVEN(x)=x + 1");
        Diagnostics diagnostics = {.arena = arena};
        Preprocessed result = preprocess(arena, cache, job, &diagnostics);
        REQUIRE(result.succeeded == !diagnostics.error_count);
        diagnostics_text(arena, &diagnostics, "");
        preprocessed_hash(&result, true);
        preprocessed_text(arena, &result);
        accepted |= result.succeeded;
    }
    source_cache_destroy(cache);
    return accepted;
}

static bool cut_unused_functions(Arena *arena, const Preprocessed *source) {
    Map passed = {.arena = arena};
    Items items = find_items(arena, source, (Hash){0}, &passed);
    FOR_EACH(Item, item, items)
        map_entry(&passed, BYTES_OF(item->identity))->value = item;
    items = find_items(arena, source, (Hash){0}, &passed);
    staying_hash(arena, source, items, (Hash){0});
    return items.count && thin_files(arena, source, items);
}

// The readers that find a source's functions without parsing it: those of `kiln init`, and GLSL's.
bool fuzz_outline(Arena *arena, Bytes input) {
    find_entry_points(arena, "input.hlsl", input.data, &(Guesses){0});
    macro_around(arena, input.data, "main");
    SourceCache *cache = source_cache_create((SourceReader){&input, read_again, NULL, NULL});
    PreprocessJob job = {.path = "input.h", .dialect = DIALECT_GLSL};
    Preprocessed source = preprocess(arena, cache, &job, &(Diagnostics){.arena = arena});
    bool accepted = source.succeeded && !source.uncertain && cut_unused_functions(arena, &source);
    source_cache_destroy(cache);
    return accepted;
}

// Only these flags count, since others name programs and files.
static Settings settings_named_in(Arena *arena, const char *text) {
    static const char *const flags[] = {"-O0",
                                        "-Zi",
                                        "-Zpr",
                                        "-Gis",
                                        "-HV 2018",
                                        "-enable-16bit-types",
                                        "-fvk-use-dx-layout",
                                        "-fvk-use-gl-layout",
                                        "-fvk-use-scalar-layout",
                                        "-fspv-reflect",
                                        "-fspv-preserve-bindings",
                                        "-fspv-flatten-resource-arrays",
                                        "-fspv-debug=vulkan-with-source",
                                        "-fspv-target-env=vulkan1.0",
                                        "-fspv-target-env=vulkan1.3"};
    Settings settings = {0};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (strstr(text, flags[i]))
            settings_append(arena, &settings,
                            arguments_parse_line(arena, flags[i], SYNTAX_ANY, compile_options).settings[0]);
    return settings;
}

// The first line is a comment with the stage's name and flags.
bool fuzz_hlsl(Arena *arena, Bytes input) {
    const char *line = text_from_bytes(arena, (Bytes){input.data, strcspn(input.data, "\n")});
    Strings words = text_split(arena, line, "/ ");
    Settings settings = settings_named_in(arena, line);
    ARRAY_PUSH(arena, settings, compile_setting("stage", words.count ? words.items[0] : ""));
    ARRAY_PUSH(arena, settings, compile_setting("validate", "off")); // the validator would take most of the time
    CompileOptions options;
    if (compile_options_from(arena, "input.hlsl", settings, &options))
        return false;
    Session session;
    session_start(&session, (SourceReader){&input, read_again, NULL, NULL});
    Compilation compilation = {arena, &session, &options, input, .wants_reflection = true, .diagnostics.arena = arena};
    bool accepted = compilation_run(&compilation);
    REQUIRE(accepted == !compilation.diagnostics.error_count);
    diagnostics_text(arena, &compilation.diagnostics, "");
    session_end(&session);
    return accepted;
}

static void check_bundle_coding(Arena *arena, Bytes module) {
    Bytes coded = spirv_encode(arena, &(Slots){.numbers.arena = arena}, module);
    uint32_t *words = arena_allocate(arena, module.size);
    REQUIRE(!coded.data || (kiln_decode_spirv(cursor_over(coded.data, coded.size), words, module.size / 4) &&
                            memcmp(words, module.data, module.size) == 0));
}

bool fuzz_spirv(Arena *arena, Bytes input) {
    Diagnostics diagnostics = {.arena = arena};
    const Module *module = module_read(arena, input, "input.spv", &diagnostics);
    spirv_strip(arena, input, KILN_DEBUG_NONE);
    check_bundle_coding(arena, input);
    if (!module || !is_valid_spirv(arena, input))
        return false;
    Bytes json = reflection_json(arena, reflect_module(arena, module, NULL));
    StoredReflection stored = reflection_encode(arena, json.data);
    REQUIRE(stored.bytes.data && reflection_decode(arena, stored.bytes));
    REQUIRE(module_read(arena, module_write(module, (WriteOptions){true, true}), "written.spv", &diagnostics));
    return true;
}
