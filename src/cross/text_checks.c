// SPIRV-Cross writes some things that the language does not have, without a word.
#include "base/strings.h"
#include "cross/cross_compiler.h"

static uint32_t line_at(const char *text, const char *position) {
    uint32_t line = 1;
    for (; text < position; text++)
        line += *text == '\n';
    return line;
}

// What it writes in place of an instruction, a built-in or a type that it cannot translate.
static void check_placeholders(CrossCompiler *cross, const char *text) {
    static const char *const placeholders[] = {
        "// unimplemented ", "unsupported-built-in",  "unsupported_GLSLstd",        "unsupported_gradient_dimension",
        "gl_BuiltIn_",       "unknown_texture_type<", "unknown_depth_texture_type<"};
    for (size_t i = 0; i < COUNT_OF(placeholders) && !cross->problem; i++) {
        const char *found = strstr(text, placeholders[i]);
        if (!found)
            continue;
        cross_refuse(cross, 0, "SPIRV-Cross cannot translate this, and wrote '%.*s' [untranslatable]",
                     (int)strcspn(found, "(;\n"), found);
        cross->text_line = line_at(text, found);
    }
}

// The functions, variables and qualifiers that ESSL 3.10 added, and those of the extensions that glslang takes only
// from then on. Its types are in features.c, and SPIRV-Cross itself refuses arrays of arrays.
static bool is_of_essl_310(Bytes word, char next) {
    static const char *const functions[] = {"bitCount",
                                            "bitfieldExtract",
                                            "bitfieldInsert",
                                            "bitfieldReverse",
                                            "findLSB",
                                            "findMSB",
                                            "frexp",
                                            "ldexp",
                                            "packSnorm4x8",
                                            "packUnorm4x8",
                                            "unpackSnorm4x8",
                                            "unpackUnorm4x8",
                                            "uaddCarry",
                                            "usubBorrow",
                                            "imulExtended",
                                            "umulExtended",
                                            "textureGather",
                                            "textureGatherOffset",
                                            "textureGatherOffsets",
                                            "fma",
                                            "memoryBarrier",
                                            "memoryBarrierBuffer",
                                            "memoryBarrierImage",
                                            "memoryBarrierAtomicCounter",
                                            "interpolateAtCentroid",
                                            "interpolateAtOffset",
                                            "interpolateAtSample"};
    static const char *const others[] = {"gl_HelperInvocation", "gl_SampleID",    "gl_SamplePosition", "gl_SampleMask",
                                         "gl_SampleMaskIn",     "gl_PrimitiveID", "gl_Layer",          "precise",
                                         "early_fragment_tests"};
    const char *const *list = next == '(' ? functions : others;
    for (size_t i = 0; i < (next == '(' ? COUNT_OF(functions) : COUNT_OF(others)); i++) {
        if (bytes_equal(word, bytes_of(list[i])))
            return true;
    }
    return next == '(' && text_starts_with(word.data, "subgroup") && word.data[strlen("subgroup")] <= 'Z' &&
           word.size > strlen("subgroup");
}

static void check_essl_300(CrossCompiler *cross, const char *text) {
    for (const char *at = text; *at && !cross->problem;) {
        Bytes word = {at, 0};
        while (is_word_character(at[word.size]))
            word.size++;
        at += MAX(word.size, 1u);
        if (!word.size || !is_of_essl_310(word, *at))
            continue;
        cross_refuse(cross, 0, "%.*s needs version 310 or later [essl-version]", (int)word.size, word.data);
        cross->text_line = line_at(text, word.data);
    }
}

// shaderc reads nothing older than 310.
static void check_with_glslang(CrossCompiler *cross, const char *text) {
    const CrossJob *job = cross->job;
    Arena *arena = cross->arena;
    GlslOptions options = {.version = job->options->essl_version == ESSL_300 ? "310es" : NULL,
                           .auto_bind_uniforms = true,
                           .auto_map_locations = true};
    InputFile source = {.path = "essl", .text = bytes_of(text), .in_memory = true};
    IncludeResolver resolver = resolver_create(arena, NULL, DIALECT_HLSL, (Strings){0});
    ARRAY_PUSH(arena, resolver.inputs.files, &source);
    GlslJob check = {&options, &source, .stage = job->reflection->entry.stage, .opengl = true,
                     .spirv_version = 0x10000};
    Diagnostics heard = {.arena = arena};
    if (glsl_compile(job->checker, &check, &resolver, &heard).output.data)
        return;
    KilnDiagnostic first = {.message = "no reason given"};
    for (uint32_t i = heard.list.count; i-- > 0;)
        first = heard.list.items[i].severity >= KILN_SEVERITY_ERROR ? heard.list.items[i] : first;
    cross_refuse(cross, 0, "%.*s [invalid-essl]", (int)strcspn(first.message, "\n"), first.message);
    cross->text_line = first.location.line;
}

void check_text(CrossCompiler *cross, const char *text) {
    const CrossJob *job = cross->job;
    check_placeholders(cross, text);
    if (!job->is_metal && job->options->essl_version == ESSL_300)
        check_essl_300(cross, text);
    if (!job->is_metal && job->checker && !cross->problem)
        check_with_glslang(cross, text);
}
