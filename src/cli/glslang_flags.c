#include "cli/glslang_flags.h"

#include "cli/glslang_settings.h"

#include <ctype.h>

// For a row that has the key of a compile option.
static const char *parse_forwarded(Arena *arena, const Option *option, void *field, const char *value) {
    Setting setting = compile_setting(option->key, value);
    ARRAY_PUSH(arena, ((GlslangRequest *)field)->settings, setting);
    CompileOptions scratch = {0};
    return setting.option->parse(arena, setting.option, (char *)&scratch + setting.option->offset, value);
}

static const char *parse_definition(Arena *arena, const Option *option, void *field, const char *value) {
    return parse_forwarded(arena, option, field, glslang_define(arena, value).value);
}

static const char *parse_undefinition(Arena *arena, const Option *option, void *field, const char *value) {
    (void)arena, (void)option;
    Settings *settings = &((GlslangRequest *)field)->settings;
    uint32_t kept = 0, count = settings->count;
    FOR_EACH(Setting, setting, *settings)
        if (!text_equal(setting->option->key, "define") ||
            !bytes_equal((Bytes){setting->value, define_name_length(setting->value)}, bytes_of(value)))
            settings->items[kept++] = *setting;
    settings->count = kept;
    bool is_own = kept == count && flag_is_among(value, "VULKAN GL_* __*");
    return is_own || !*value ? "a macro that is not the compiler's own" : NULL;
}

// shaderc has a preamble of its own, which turns includes on.
static const char *parse_preamble(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option, (void)field;
    const char *text = strings_join(arena, text_split(arena, value, " \t\r\n:"), ":");
    return flag_is_among(text,
                         "#extension:GL_GOOGLE_include_directive:enable #extension:GL_GOOGLE_include_directive:require")
               ? NULL
               : "only GL_GOOGLE_include_directive, since shaderc takes no preamble; put other text in the source, or "
                 "in -D";
}

static const char *parse_base(Arena *arena, const Option *option, void *field, const char *value) {
    Strings words = text_split(arena, value, " ");
    if (words.count > 2 && isdigit((unsigned char)*words.items[words.count - 2]))
        return "one number, since shaderc has no shifts for single sets";
    const char *stage = ((GlslangRequest *)field)->stage;
    if (words.count == 3 && stage) // the original takes an earlier -S in place of the stage that is named here
        value = text_format(arena, "%s %s %s", words.items[0], stage, words.items[2]);
    return parse_forwarded(arena, option, field, value);
}

static const char *parse_environment(Arena *arena, const Option *option, void *field, const char *value) {
    GlslangRequest *request = field;
    const char *spirv = text_starts_with(value, "spirv") ? text_format(arena, "spv%s", value + strlen("spirv")) : "";
    if (target_find(spirv))
        ARRAY_PUSH(arena, request->settings, compile_setting("spirv_version", spirv));
    else if (flag_is_among(value, "opengl opengl100"))
        request->target = "opengl4.5";
    else if (text_equal(value, "vulkan100")) // which names no version
        request->target =
            request->target && text_starts_with(request->target, "vulkan") ? request->target : "vulkan1.0";
    else if (text_starts_with(value, "vulkan1.") && target_find(value))
        request->target = value;
    else
        return option->values;
    return NULL;
}

static const char *parse_listing(Arena *arena, const Option *option, void *field, const char *value) {
    (void)arena, (void)option, (void)value;
    GlslangRequest *request = field;
    request->disassemble = true;
    request->target = request->target ? request->target : "vulkan1.0";
    return NULL;
}

// clang-format off
#define AT(field) offsetof(GlslangRequest, field)
#define SETS(name, value) {SYNTAX_GLSLANG, name, value, 0}
#define ON(name) SETS(name, "on")
#define TAKES(name) {SYNTAX_GLSLANG, name, NULL, 1}
#define FORWARDED(key, help, ...) {key, parse_forwarded, 0, NULL, help, FLAGS(__VA_ARGS__)}
#define SHIFT(kind, name, short_name) \
    {SYNTAX_GLSLANG, "-shift-" name "-binding", kind, 1}, {SYNTAX_GLSLANG, "-shift-" name "-bindings", kind, 1}, \
    {SYNTAX_GLSLANG, short_name, kind, 1}

#define NOT_IN_SHADERC "shaderc, which runs glslang for Kiln, has no such setting"
#define INSIDES "it prints glslang's insides, which shaderc does not show"

const Option glslang_options[] = {
    {"target_env", parse_environment, 0, "vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6",
     "compiles to SPIR-V: -V for Vulkan, -G for OpenGL",
     FLAGS(SETS("V", "vulkan100"), SETS("V100", "vulkan100"), SETS("G", "opengl"), SETS("G100", "opengl"),
           TAKES("-target-env"), TAKES("-client"))},
    {"output", parse_text, AT(output), "FILE", "where the module goes (STAGE.spv)", FLAGS(TAKES("o"))},
    {"as_numbers", parse_switch, AT(as_numbers), NULL, "writes it as hexadecimal numbers", FLAGS(ON("x"))},
    {"variable", parse_text, AT(variable), "NAME", "writes it as a C array of uint32_t",
     FLAGS(TAKES("-vn"), TAKES("-variable-name"))},
    {"depfile", parse_text, AT(depfile), "FILE", "writes a Makefile rule there", FLAGS(TAKES("-depfile"))},
    {"disassemble", parse_switch, AT(disassemble), NULL, "also prints the module as text", FLAGS(ON("-spirv-dis"))},
    {"listing", parse_listing, 0, NULL, "the same, with -V", FLAGS(ON("H"))},
    {"preprocess", parse_switch, AT(preprocess), NULL, "only prints the preprocessed source", FLAGS(ON("E"))},
    {"stage", parse_text, AT(stage), "STAGE", "vert, frag, comp and so on; by default the file's extension", FLAGS(TAKES("S"))},
    {"stdin", parse_switch, AT(reads_standard_input), NULL, "reads the standard input", FLAGS(ON("-stdin"))},
    {"entry", parse_text, AT(entry), "NAME", "the entry point's name in the module", FLAGS(TAKES("e"), TAKES("-entry-point"))},
    {"source_entry", parse_text, AT(source_entry), "NAME", "its name in the source, if that is another",
     FLAGS(TAKES("-source-entrypoint"), TAKES("-sep"))},
    {"hlsl", parse_switch, AT(is_hlsl), NULL, "alone, this says that the source is HLSL", FLAGS(ON("D"))},
    {"define", parse_definition, 0, "NAME[=VALUE]", "defines a macro", FLAGS(TAKES("D"), TAKES("-define-macro"), TAKES("-d"))},
    {"undefine", parse_undefinition, 0, "NAME", "undoes that", FLAGS(TAKES("U"), TAKES("-undef-macro"), TAKES("-u"))},
    {"preamble", parse_preamble, 0, "TEXT", "may only turn on GL_GOOGLE_include_directive",
     FLAGS(TAKES("P"), TAKES("-preamble-text"), TAKES("-p"))},
    {"include", parse_forwarded, 0, "FOLDER", "adds a folder to search for includes", FLAGS(TAKES("I"))},
    {"glsl_version", parse_forwarded, 0, "VERSION", "overrides #version, as in 450 or 310es", FLAGS(TAKES("-glsl-version"))},
    FORWARDED("optimize", "runs spirv-opt", SETS("O", "speed"), SETS("Os", "size")),
    {"unoptimized", parse_switch, AT(is_unoptimized), NULL, "optimises nothing, whatever other flags say", FLAGS(ON("Od"))},
    FORWARDED("debug_info", "keeps lines and the source; -g0 strips even names",
              SETS("g", "source"), SETS("gV", "source"), SETS("gVS", "source"), SETS("g0", "none")),
    FORWARDED("warnings", "hides warnings", SETS("w", "off"), SETS("-suppress-warnings", "off"), SETS("s", "off")),
    FORWARDED("auto_bind_uniforms", "gives bindings to uniforms that have none",
              ON("-auto-map-bindings"), ON("-auto-map-binding"), ON("-amb")),
    FORWARDED("auto_map_locations", "gives locations to inputs and outputs that have none", ON("-auto-map-locations"), ON("-aml")),
    FORWARDED("auto_combined_samplers", "turns GLSL textures into combined samplers", ON("-auto-sampled-textures")),
    {"binding_base", parse_base, 0, "[STAGE] N", "adds to the bindings of a kind",
     FLAGS(SHIFT("image", "image", "-sib"), SHIFT("sampler", "sampler", "-ssb"), SHIFT("texture", "texture", "-stb"),
           SHIFT("ubo", "ubo", "-sub"), SHIFT("ubo", "cbuffer", "-scb"), SHIFT("ssbo", "ssbo", "-sbb"),
           SHIFT("uav", "uav", "-suavb"))},
    FORWARDED("hlsl_io_mapping", "takes the kinds texture, sampler, ubo and uav for the registers t, s, b and u",
              ON("-hlsl-iomap"), ON("-hlsl-iomapper"), ON("-hlsl-iomapping")),
    FORWARDED("hlsl_offsets", "packs the vectors of GLSL's blocks as HLSL does", ON("-hlsl-offsets")),
    FORWARDED("nan_clamp", "makes GLSL's min, max and clamp avoid NaN", ON("-nan-clamp")),
    FORWARDED("invert_y", "negates the Y of the position that HLSL writes", ON("-invert-y"), ON("-iy")),
    FORWARDED("16bit_types", "makes HLSL's half and min16 types 16 bits wide", ON("-hlsl-enable-16bit-types")),
    FORWARDED("dx_position_w", "gives SV_Position.w as Direct3D does", ON("-hlsl-dx-position-w")),
    FORWARDED("reflection_decorations", "keeps HLSL's semantics in the module", ON("fhlsl_functionality1")),
    FORWARDED("unknown_image_format", "declares HLSL's storage images without a format", ON("-no-storage-format"), ON("-nsf")),
    FORWARDED("flatten_resource_arrays", "gives each element of HLSL's arrays of resources a binding of its own",
              ON("-flatten-uniform-arrays"), ON("-flatten-uniform-array"), ON("-fua")),
    {"version", parse_switch, AT(prints_version), NULL, "prints the versions of glslang and Kiln", FLAGS(ON("v"))},
    {"bare_version", parse_switch, AT(prints_bare_version), NULL, "prints only the numbers of glslang's",
     FLAGS(ON("dumpversion"), ON("dumpfullversion"))},
    {"no_effect", parse_nothing, 0, NULL, "accepted, as they do not change what a shader means",
     FLAGS(ON("l"), ON("C"), ON("d"), ON("m"), ON("t"), ON("r"), ON("-relaxed-errors"), ON("-quiet"), ON("-enhanced-msgs"),
           ON("-absolute-path"), ON("-error-column"), ON("-spirv-val"), ON("-keep-uncalled"), ON("-ku"), ON("-lto"),
           ON("-validate-io"), ON("-relax-set-binding-limits"), ON("-reflect-strict-array-suffix"),
           ON("-reflect-basic-array-suffix"), ON("-reflect-intermediate-io"), ON("-reflect-separate-buffers"),
           ON("-reflect-all-block-variables"), ON("-reflect-unwrap-io-blocks"), ON("-reflect-all-io-variables"),
           ON("-reflect-shared-std140-ubo"), ON("-reflect-shared-std140-ssbo"))},
    {"not_supported", parse_refusal, 0, NULL, NULL,
     FLAGS(SETS("q", "'kiln inspect' prints reflection"), SETS("i", INSIDES), SETS("c", INSIDES),
           SETS("-dump-builtin-symbols", INSIDES),
           SETS("-hlsl-dx9-compatible", "HLSL goes to Kiln's front end, which has no samplers of Direct3D 9"),
           SETS("R", NOT_IN_SHADERC), SETS("-set-block-storage", NOT_IN_SHADERC), SETS("-sbs", NOT_IN_SHADERC),
           SETS("-set-atomic-counter-block", NOT_IN_SHADERC), SETS("-sacb", NOT_IN_SHADERC),
           SETS("-set-default-uniform-block", NOT_IN_SHADERC), SETS("-sdub", NOT_IN_SHADERC),
           SETS("-resource-set-binding", NOT_IN_SHADERC), SETS("-resource-set-bindings", NOT_IN_SHADERC),
           SETS("-rsb", NOT_IN_SHADERC), {SYNTAX_GLSLANG, "u", NOT_IN_SHADERC, 1}, SETS("-uniform-base", NOT_IN_SHADERC),
           SETS("-no-link", NOT_IN_SHADERC), SETS("-discard-is-terminate", NOT_IN_SHADERC),
           SETS("-bindings-per-resource-type", NOT_IN_SHADERC), SETS("-shift-combined-sampler-binding", NOT_IN_SHADERC),
           SETS("-shift-combined-sampler-bindings", NOT_IN_SHADERC), SETS("-scsb", NOT_IN_SHADERC),
           SETS("-shift-as-binding", NOT_IN_SHADERC), SETS("-shift-as-bindings", NOT_IN_SHADERC),
           SETS("-sab", NOT_IN_SHADERC))},
    {0},
};
// clang-format on

static bool is_number_at(Strings words, uint32_t index) {
    return index < words.count && text_to_number(words.items[index], &(uint32_t){0});
}

// Flags with two dashes may have any letter case. The stage and the numbers after a shift become one argument.
Strings screen_glslang_words(Arena *arena, Strings words) {
    Strings screened = {0};
    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (text_starts_with(word, "--") && !strchr(word, '='))
            word = text_lower(arena, word);
        ARRAY_PUSH(arena, screened, text_equal(word, "--version") ? "-v" : word);
        if (!flag_is_among(word, "--shift-* --sib --ssb --stb --sub --scb --sbb --suavb") || i + 1 == words.count)
            continue;
        const char *argument = words.items[++i];
        while (is_number_at(words, i + 1))
            argument = text_format(arena, "%s %s", argument, words.items[++i]);
        ARRAY_PUSH(arena, screened, argument);
    }
    return screened;
}
