// Sources and modules.
#include "sources.h"

#include "bundle/reflection_encode.h"
#include "bundle/spirv_encode.h"
#include "compile/external/mentions.h"
#include "glsl/escapes.h"
#include "glsl/resource_limits.h"
#include "init/survey.h"
#include "reflect/reflect.h"
#include "runtime/internal.h"
#include "spirv/binary.h"
#include "spirv/strip.h"
#include "spirv/tools.h"

static const char *list_one_header(void *context, Arena *arena, const char *folder, Strings *names) {
    (void)context, (void)folder;
    *names = (Strings){0};
    ARRAY_PUSH(arena, *names, "Common.h");
    return NULL;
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
        preprocessed_hash(&result);
        preprocessed_text(arena, &result);
        accepted |= result.succeeded;
    }
    source_cache_destroy(cache);
    return accepted;
}

// The reader of #if branches for `kiln init`.
bool fuzz_branches(Arena *arena, Bytes input) {
    return find_branches(arena, input.data).count > 0;
}

// What Kiln itself reads of GLSL beside the preprocessor's scan, and of a file of glslang's limits.
bool fuzz_glsl_text(Arena *arena, Bytes input) {
    Escaper escaper = escaper_create(arena);
    REQUIRE(text_equal(unescape_text(&escaper, bytes_of(escape_path(&escaper, input.data))).data, input.data));
    unescape_text(&escaper, escape_source(&escaper, input));
    unescape_text(&escaper, input);
    find_mentions(arena, input.data);
    return !glsl_read_limits(arena, input.data, &(GlslLimits){0});
}

bool fuzz_binding_table(Arena *arena, Bytes input) {
    static const char source[] = "Texture2D a, b[2]; SamplerState s; RWBuffer<float4> u; cbuffer c { float2 uv; };"
                                 "[numthreads(1, 1, 1)] void main() { u[0] = a.SampleLevel(s, uv, 0) + b[1][uv]; }";
    Settings settings =
        arguments_parse_line(arena, "--target=dxil --binding-table=table.h", SYNTAX_KILN, compile_options).settings[0];
    return compile_input(arena, "input_cs.hlsl", bytes_of(source), input, settings);
}

bool fuzz_hlsl(Arena *arena, Bytes input) {
    return compile_hlsl(arena, input, NULL);
}

bool fuzz_dxil(Arena *arena, Bytes input) {
    return compile_hlsl(arena, input, "dxil");
}

bool fuzz_dxil_from_spirv(Arena *arena, Bytes input) {
    return convert_module(arena, input, "dxil");
}

static void check_bundle_coding(Arena *arena, Bytes module) {
    SharedNumbers slots = slots_create(arena);
    Bytes coded = spirv_encode(arena, &slots, module);
    uint32_t *words = arena_allocate(arena, module.size);
    REQUIRE(!coded.data || (kiln_decode_spirv(cursor_over(coded.data, coded.size), words, module.size / 4) &&
                            memcmp(words, module.data, module.size) == 0));
}

static bool is_valid_spirv(Arena *arena, Bytes binary) {
    SpirvTools tools = {.arena = arena, .diagnostics = &(Diagnostics){.arena = arena}, .path = "input.spv"};
    return binary.size % sizeof(uint32_t) == 0 && spirv_choose_environment(&tools, "spv1.6", 0) &&
           !spirv_find_flaw(&tools, binary, BLOCK_RULES_SCALAR).message;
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
