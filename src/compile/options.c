#include "compile/options.h"

#include "base/stages.h"
#include "base/warning_names.h"
#include "compile/metal_options.h"
#include "compile/other_flags.h"
#include "ir/direct3d/extensions.h"

#include <assert.h>
#include <stdlib.h>

static const char *parse_stage(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    if ((*(KilnStage *)field = stage_from_name(value)))
        return NULL;
    Strings names = {0};
    for (KilnStage stage = KILN_STAGE_VERTEX; stage < KILN_STAGE_COUNT; stage++)
        ARRAY_PUSH(arena, names, stage_names(stage)->name);
    return text_format(arena, "one of %s", strings_join(arena, names, ", "));
}

static const char *parse_target(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    const Target *target = target_find(value);
    if (!target)
        return text_format(arena, "one of %s", strings_join(arena, target_names(arena), ", "));
    *(const Target **)field = target;
    return NULL;
}

static const char *parse_spirv_version(Arena *arena, const Option *option, void *field, const char *value) {
    (void)arena, (void)option;
    const Target *target = target_find(value);
    if (!target || target->family != TARGET_SPIRV)
        return "spv1.0 to spv1.6";
    *(uint32_t *)field = target->spirv_version;
    return NULL;
}

// A later definition of a name replaces the earlier one.
static const char *parse_define(Arena *arena, const Option *option, void *field, const char *value) {
    static const char name_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    size_t length = define_name_length(value);
    if (!length || strspn(value, name_characters) != length || (*value >= '0' && *value <= '9') ||
        strpbrk(value, "\r\n"))
        return "NAME or NAME=VALUE, on one line";
    if (((Strings *)field)->count == DEFINE_LIMIT)
        return text_format(arena, "no more than the limit of %d defines", DEFINE_LIMIT);
    FOR_EACH(const char *, define, *(Strings *)field) {
        if (!strncmp(*define, value, length) && define_name_length(*define) == length) {
            *define = value;
            return NULL;
        }
    }
    return parse_item(arena, option, field, value);
}

static const char *parse_compiler(Arena *arena, const Option *option, void *field, const char *value) {
    Strings words = {0};
    *(const char **)field = text_equal(value, "kiln") ? NULL : value;
    return split_words(arena, value, &words) && words.count ? NULL : option->values;
}

static const char *parse_own_target(Arena *arena, const Option *option, void *field, const char *value) {
    const Target *target = target_read_own(arena, value);
    if (target)
        *(const Target **)field = target;
    return target ? NULL : option->values;
}

static const char *parse_next_target(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    const Target *target = target_read_own(arena, value);
    if (!target || !strstr(target->command, "{output}"))
        return "a name, an extension, and a command with {source} and {output} in it";
    ARRAY_PUSH(arena, *(Targets *)field, target);
    return NULL;
}

static const char *parse_words(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    return split_words(arena, value, field) ? NULL : "a closing quote";
}

static const char *parse_default_space(Arena *arena, const Option *option, void *field, const char *value) {
    HlslOptions *hlsl = field;
    hlsl->has_default_space = true;
    return parse_number(arena, option, &hlsl->default_space, value);
}

static const char *parse_shader_model(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    Strings parts = text_split(arena, value, "._");
    uint32_t major, minor;
    if (parts.count != 2 || !text_to_number(parts.items[0], &major) || !text_to_number(parts.items[1], &minor) ||
        major < 4 || major > 6 || minor > 10)
        return "6.0 to 6.10";
    *(ShaderModel *)field = SHADER_MODEL_6(major < 6 ? 0 : minor); // DXC promotes older models too
    return NULL;
}

static const char *parse_root_signature_version(Arena *arena, const Option *option, void *field, const char *value) {
    (void)arena, (void)option;
    bool is_older = text_equal(value, "rootsig_1_0");
    *(RootSignatureVersion *)field = is_older ? ROOT_SIGNATURE_1_0 : ROOT_SIGNATURE_1_1;
    return is_older || text_equal(value, "rootsig_1_1") ? NULL : "rootsig_1_0 or rootsig_1_1";
}

static const char *parse_shader_profile(Arena *arena, const Option *option, void *field, const char *value) {
    CompileOptions *options = field;
    options->container.is_root_signature = text_starts_with(value, "rootsig");
    if (options->container.is_root_signature)
        return parse_root_signature_version(arena, option, &options->hlsl.root_signature_version, value);
    size_t length = strcspn(value, "_");
    options->stage = stage_from_name(text_from_bytes(arena, (Bytes){value, length}));
    if (text_equal(value, "lib_6_x")) {
        options->hlsl.shader_model = SHADER_MODEL_6(LINKER_MODEL_MINOR);
        return NULL;
    }
    if (!options->stage || parse_shader_model(arena, option, &options->hlsl.shader_model, value + length))
        return "a stage and a shader model from 6_0 to 6_10, as in ps_6_6";
    return NULL;
}

static const char *parse_hlsl_version(Arena *arena, const Option *option, void *field, const char *value) {
    if (strings_find(text_split(arena, option->values, "|"), value) < 0)
        return "2016, 2017, 2018, 2021 or 202x";
    return parse_number(arena, option, field, text_equal(value, "202x") ? "2029" : value);
}

static const char *parse_glsl_version(Arena *arena, const Option *option, void *field, const char *value) {
    int version;
    shaderc_profile profile;
    if (!shaderc_parse_version_profile(value, &version, &profile))
        return "a version and a profile, as in 450core or 310es";
    return parse_text(arena, option, field, value);
}

static bool parse_numbers(Strings words, uint32_t first, uint32_t count, uint32_t *numbers) {
    bool right = words.count == first + count;
    for (uint32_t i = 0; right && i < count; i++)
        right = text_to_number(words.items[first + i], &numbers[i]);
    return right;
}

static bool is_register_class(char letter) {
    return letter && strchr("btsu", letter);
}

static const char *parse_shift(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    Strings words = text_split(arena, value, " \t");
    HlslShift shift = {.register_class = *value, .space = HLSL_ALL_SPACES};
    if (words.count != 3 || !is_register_class(*value) || words.items[0][1] ||
        !text_to_number(words.items[1], &shift.amount) ||
        (!text_equal(words.items[2], "all") && !text_to_number(words.items[2], &shift.space)))
        return "a register class, an amount and a space, as in 't 100 0' or 't 100 all'";
    ARRAY_PUSH(arena, ((HlslOptions *)field)->shifts, shift);
    return NULL;
}

static const char *parse_slot(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    uint32_t numbers[2];
    if (!parse_numbers(text_split(arena, value, " \t"), 0, 2, numbers))
        return "a binding and a set, as in '4 0'";
    *(HlslSlot *)field = (HlslSlot){true, numbers[0], numbers[1]};
    return NULL;
}

static const char *parse_register_slot(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    Strings words = text_split(arena, value, " \t");
    uint32_t index, numbers[3];
    if (!parse_numbers(words, 1, 3, numbers) || !is_register_class(*value) ||
        !text_to_number(words.items[0] + 1, &index))
        return "a register, its space, a binding and a set, as in 't3 0 12 1'";
    HlslRegisterSlot slot = {*value, index, numbers[0], {true, numbers[1], numbers[2]}};
    ARRAY_PUSH(arena, ((HlslOptions *)field)->register_slots, slot);
    return NULL;
}

// As in glslc, 0x10 and 020 are 16.
static bool parse_c_number(const char *text, uint32_t *number) {
    char *end;
    unsigned long long value = strtoull(text, &end, 0);
    *number = (uint32_t)value;
    return !*end && *text != '-' && value <= UINT32_MAX;
}

static const char *parse_binding_base(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    Strings words = text_split(arena, value, " \t");
    Strings kinds = text_split(arena, "image sampler texture ubo ssbo uav", " "); // shaderc_uniform_kind's order
    int kind = words.count ? strings_find(kinds, words.items[0]) : -1;
    GlslBindingBase base = {.kind = (shaderc_uniform_kind)kind};
    if (words.count == 3)
        base.stage = stage_from_name(words.items[1]);
    if (kind < 0 || words.count != (base.stage ? 3 : 2) || !parse_c_number(ARRAY_LAST(words), &base.base))
        return "image, sampler, texture, ubo, ssbo or uav, perhaps a stage, and a number";
    ARRAY_PUSH(arena, ((GlslOptions *)field)->binding_bases, base);
    return NULL;
}

static const char *parse_glsl_limits(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    return glsl_read_limits(arena, value, &((GlslOptions *)field)->limits);
}

// 0.0 asks for none.
static const char *parse_validator_version(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    uint32_t version[2];
    if (!parse_numbers(text_split(arena, value, "."), 0, 2, version) ||
        (version[0] == 1 ? version[1] < OLDEST_VALIDATOR_MINOR : version[0] || version[1]))
        return "1.5 or later, or 0.0: Kiln does not write the older validators' forms of the container";
    *(uint32_t *)field = version[1];
    return NULL;
}

static const char *parse_enabled_warning(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    ARRAY_PUSH(arena, *(Strings *)field, text_format(arena, WARNING_ENABLED "%s", value));
    return NULL;
}

static const char *parse_error_warning(Arena *arena, const Option *option, void *field, const char *value) {
    CompileOptions *options = field;
    parse_enabled_warning(arena, option, &options->hlsl.disabled_warnings, value);
    return parse_item(arena, option, &options->error_warnings, value);
}

static const char *parse_plain_warning(Arena *arena, const Option *option, void *field, const char *value) {
    CompileOptions *options = field;
    Strings *errors = &options->error_warnings;
    for (int found; (found = strings_find(*errors, value)) >= 0;)
        errors->items[found] = errors->items[--errors->count];
    return parse_item(arena, option, &options->plain_warnings, value);
}

#define AT(field) offsetof(CompileOptions, field)
#define DXC SYNTAX_DXC
#define GLSLC SYNTAX_GLSLC
#define KILN SYNTAX_KILN
#define SWITCH(key, field, syntax, flag, help)                                                                         \
    { key, parse_switch, AT(field), NULL, help, FLAGS({syntax, flag, "on", 0}) }
#define SLOT(key, field, flag, help)                                                                                   \
    { key, parse_slot, AT(hlsl.field), "BINDING SET", help, FLAGS({DXC, flag, NULL, 2}) }

// clang-format off
const Option compile_options[] = {
    {"language", parse_choice, AT(language), "auto|hlsl|glsl|spirv|spirv-text|llvm",
     "the source's language; by default it follows the file's name", FLAGS({GLSLC, "x", NULL, 1})},
    {"stage", parse_stage, AT(stage), "STAGE",
     "vertex, fragment, compute and so on; by default it follows the file's name",
     FLAGS({GLSLC, "fshader-stage=", NULL, 1})},
    {"entry", parse_text, AT(entry), "NAME", "the entry point (main)",
     FLAGS({DXC, "E", NULL, 1}, {GLSLC, "fentry-point=", NULL, 1})},
    {"target", parse_target, AT(target), "TARGET", "vulkan1.0 to vulkan1.4, spv1.0 to spv1.6, opengl4.5, dxil, llvm, msl or essl",
     FLAGS({DXC, "fspv-target-env=", NULL, 1}, {GLSLC, "-target-env=", NULL, 1})},
    {"spirv_version", parse_spirv_version, AT(spirv_version), "spv1.N", "a SPIR-V version other than the target's own",
     FLAGS({GLSLC, "-target-spv=", NULL, 1})},
    {"emit", parse_choice, AT(emit), "binary|spirv|spirv-text|preprocessed|llvm|dxil|dxil-bitcode",
     "what to write; by default, the binary that the target runs", NULL},
    {"define", parse_define, AT(defines), "NAME[=VALUE]", "defines a macro", FLAGS({SYNTAX_ANY, "D", NULL, 1})},
    {"include", parse_item, AT(include_folders), "FOLDER", "adds a folder to search for includes",
     FLAGS({SYNTAX_ANY, "I", NULL, 1})},
    {"optimize", parse_choice, AT(optimize), "default|none|speed|size", "speed and size add spirv-opt to the default",
     FLAGS({SYNTAX_ANY, "O0", "none", 0}, {DXC, "Od", "none", 0}, {DXC, "O3", "default", 0}, {DXC, "O2", "default", 0},
           {DXC, "O1", "default", 0}, {KILN | GLSLC, "O", "speed", 0}, {KILN | GLSLC, "Os", "size", 0})},
    {"debug_info", parse_choice, AT(debug_info), "names|none|lines|source", "what the module keeps for debuggers",
     FLAGS({KILN | GLSLC, "g", "source", 0}, {DXC, "Zi", "source", 0}, {DXC, "fspv-debug=line", "source", 0},
           {DXC, "fspv-debug=source", "source", 0}, {DXC, "fspv-debug=file", "lines", 0})},
    {"debug_variables", parse_choice, AT(debug_variables), "auto|off|on|with-source",
     "describes HLSL's scopes, calls and variables for a debugger; by default, where the source is embedded",
     FLAGS({DXC, "fspv-debug=vulkan", "on", 0}, {DXC, "fspv-debug=vulkan-with-source", "with-source", 0},
           {DXC, "fspv-debug=vulkan-with-source-test", "with-source", 0},
           {DXC, "fspv-debug=rich", "on", 0}, {DXC, "fspv-debug=rich-with-source", "with-source", 0})},
    {"optimizer_passes", parse_text, AT(optimizer_passes), "FLAG,FLAG", "runs these passes of spirv-opt",
     FLAGS({DXC, "Oconfig=", NULL, 1})},
    {"warnings", parse_choice, AT(warnings), "on|off|error", "hides warnings, or makes them errors",
     FLAGS({DXC, "WX", "error", 0}, {SYNTAX_ANY, "Werror", "error", 0}, {DXC, "no-warnings", "off", 0},
           {SYNTAX_ANY, "w", "off", 0}, {DXC, "Wno-error", "on", 0})},
    {"disable_warning", parse_item, AT(hlsl.disabled_warnings), "NAME", "hides one kind of HLSL warning",
     FLAGS({KILN | DXC, "Wno-", NULL, 1})},
    {"enable_warning", parse_enabled_warning, AT(hlsl.disabled_warnings), "NAME", "shows a hidden kind again",
     FLAGS({DXC, "W", NULL, 1})},
    {"warning_as_error", parse_error_warning, 0, "NAME", "makes one kind of HLSL warning an error",
     FLAGS({KILN | DXC, "Werror=", NULL, 1}, {DXC, "Werror-", NULL, 1})},
    {"warning_not_error", parse_plain_warning, 0, "NAME", "keeps one kind a warning where the others are errors",
     FLAGS({KILN | DXC, "Wno-error=", NULL, 1})},
    {"validate", parse_switch, AT(validate), NULL, "runs the SPIR-V validator (on)", FLAGS({DXC, "Vd", "off", 0})},
    {"invert_y", parse_switch, AT(hlsl.invert_y), NULL, "negates the Y of the position that a stage writes",
     FLAGS({DXC, "fvk-invert-y", "on", 0}, {GLSLC, "finvert-y", "on", 0})},
    {"compiler", parse_compiler, AT(compiler), "kiln|dxc|glslc|slangc|COMMAND", "runs another compiler", NULL},
    {"compiler_flags", parse_words, AT(compiler_flags), "FLAGS", "flags that only that compiler sees", NULL},
    {"own_target", parse_own_target, AT(target), "NAME .EXTENSION", "a target whose output is the compiler's, and is not read", NULL},
    {"next_target", parse_next_target, AT(next_targets), "NAME .EXTENSION COMMAND",
     "a target whose output the command makes from the output so far", NULL},

    {"shader_profile", parse_shader_profile, 0, "PROFILE", "the stage and the shader model at once, as in ps_6_6",
     FLAGS({DXC, "T", NULL, 1})},
    {"shader_model", parse_shader_model, AT(hlsl.shader_model), "6.N", "the HLSL shader model (the newest)", NULL},
    {"hlsl_version", parse_hlsl_version, AT(hlsl.language_version), "2016|2017|2018|2021|202x", "the HLSL version (2021)",
     FLAGS({DXC, "HV", NULL, 1})},
    SWITCH("dx9_compatibility", hlsl.dx9_compatibility, DXC, "Gec",
           "for DXIL: HLSL 2016 with uniforms that can be written, and Direct3D 9's semantics"),
    {"force_include", parse_item, AT(forced_includes), "FILE", "includes a file ahead of the HLSL source",
     FLAGS({DXC, "FI", NULL, 1})},
    SWITCH("legacy_macro_expansion", legacy_macro_expansion, DXC, "flegacy-macro-expansion",
           "expands the operands of ## before pasting them, as FXC does"),
    SWITCH("ignore_line_directives", ignore_line_directives, DXC, "ignore-line-directives", "passes over #line"),
    {"glslc_include_search", parse_switch, AT(searches_as_glslc), NULL,
     "looks for HLSL's includes beside the including file, but not beside those that include it", NULL},
    {"16bit_types", parse_switch, AT(hlsl.native_16bit_types), NULL, "makes half and min16 types 16 bits wide",
     FLAGS({DXC, "enable-16bit-types", "on", 0}, {GLSLC, "fhlsl-16bit-types", "on", 0})},
    {"row_major", parse_switch, AT(hlsl.row_major), NULL, "stores matrices by rows",
     FLAGS({DXC, "Zpr", "on", 0}, {DXC, "Zpc", "off", 0})},
    SWITCH("ieee_strict", hlsl.ieee_strict, DXC, "Gis", "keeps to IEEE arithmetic"),
    {"finite_math", parse_switch, AT(hlsl.finite_math), NULL, "assumes that no value is infinite or NaN",
     FLAGS({DXC, "ffinite-math-only", "on", 0}, {DXC, "fno-finite-math-only", "off", 0})},
    {"layout", parse_choice, AT(hlsl.layout), "default|dx|gl|scalar", "the rules that lay out HLSL's buffers",
     FLAGS({DXC, "fvk-use-dx-layout", "dx", 0}, {DXC, "fvk-use-gl-layout", "gl", 0},
           {DXC, "fvk-use-scalar-layout", "scalar", 0})},
    {"shift", parse_shift, AT(hlsl), "CLASS AMOUNT SPACE", "adds to the bindings of a register class, as in 't 100 all'",
     FLAGS({DXC, "fvk-b-shift", "b", 2}, {DXC, "fvk-t-shift", "t", 2}, {DXC, "fvk-s-shift", "s", 2},
           {DXC, "fvk-u-shift", "u", 2})},
    {"bind_register", parse_register_slot, AT(hlsl), "REGISTER SPACE BINDING SET", "gives one register its binding",
     FLAGS({DXC, "fvk-bind-register", NULL, 4}, {DXC, "vkbr", NULL, 4})},
    SLOT("bind_globals", globals_slot, "fvk-bind-globals", "places $Globals"),
    SLOT("bind_resource_heap", resource_heap_slot, "fvk-bind-resource-heap", "places ResourceDescriptorHeap"),
    SLOT("bind_sampler_heap", sampler_heap_slot, "fvk-bind-sampler-heap", "places SamplerDescriptorHeap"),
    SLOT("bind_counter_heap", counter_heap_slot, "fvk-bind-counter-heap", "places the counters of heap buffers"),
    {"default_space", parse_default_space, AT(hlsl), "N", "the space of resources that name none",
     FLAGS({DXC, "auto-binding-space", NULL, 1})},
    SWITCH("shift_implicit_bindings", hlsl.shift_implicit_bindings, DXC, "fvk-auto-shift-bindings",
           "shifts resources that have no register too"),
    {"checked_bindings", parse_switch, AT(hlsl.checked_bindings), NULL,
     "rejects two resources on one binding, and numbers free ones alike in every entry point (on)", NULL},
    {"beyond_dxc", parse_switch, AT(hlsl.beyond_dxc), NULL, "compiles HLSL that DXC refuses, where it has a meaning", NULL},
    SWITCH("dx_position_w", hlsl.dx_position_w, DXC, "fvk-use-dx-position-w", "gives SV_Position.w as Direct3D does"),
    SWITCH("nonzero_base_instance", hlsl.nonzero_base_instance, DXC, "fvk-support-nonzero-base-instance",
           "counts SV_InstanceID from the draw's first instance"),
    SWITCH("nonzero_base_vertex", hlsl.nonzero_base_vertex, DXC, "fvk-support-nonzero-base-vertex",
           "counts SV_VertexID from the draw's first vertex"),
    {"alphabetical_locations", parse_switch, AT(hlsl.alphabetical_locations), NULL,
     "numbers stage inputs and outputs by semantic, not by declaration",
     FLAGS({DXC, "fvk-stage-io-order=alpha", "on", 0}, {DXC, "fvk-stage-io-order=decl", "off", 0})},
    {"reflection_decorations", parse_switch, AT(hlsl.reflection_decorations), NULL,
     "keeps semantics and HLSL types in the module",
     FLAGS({DXC, "fspv-reflect", "on", 0}, {GLSLC, "fhlsl_functionality1", "on", 0}, {GLSLC, "fhlsl-functionality1", "on", 0})},
    {"preserve_bindings", parse_switch, AT(hlsl.preserve_bindings), NULL, "keeps unused resources",
     FLAGS({DXC, "fspv-preserve-bindings", "on", 0}, {GLSLC, "fpreserve-bindings", "on", 0})},
    SWITCH("preserve_interface", hlsl.preserve_interface, DXC, "fspv-preserve-interface", "keeps unused stage inputs"),
    SWITCH("native_heaps", hlsl.native_heaps, DXC, "fspv-use-descriptor-heap",
           "refuses descriptor heaps for Vulkan: neither Kiln nor DXC writes valid SPV_EXT_descriptor_heap"),
    SWITCH("unknown_image_format", hlsl.unknown_image_format, DXC, "fspv-use-unknown-image-format",
           "declares storage images without a format"),
    SWITCH("flatten_resource_arrays", hlsl.flatten_resource_arrays, DXC, "fspv-flatten-resource-arrays",
           "gives each element of an array of resources a binding of its own"),
    SWITCH("row_major_byte_buffers", hlsl.row_major_byte_buffers, DXC, "fspv-use-legacy-buffer-matrix-order",
           "stores matrices by rows in byte address buffers"),
    SWITCH("maximal_reconvergence", hlsl.maximal_reconvergence, DXC, "fspv-enable-maximal-reconvergence",
           "makes a wave's lanes meet again as early as they can"),
    SWITCH("vulkan_memory_model", hlsl.vulkan_memory_model, DXC, "fspv-use-vulkan-memory-model",
           "uses Vulkan's memory model in place of GLSL's"),
    {"denormals", parse_choice, AT(hlsl.denormals), "any|preserve|ftz", "what happens to denormal 32-bit floats",
     FLAGS({DXC, "denorm", NULL, 1})},
    {"entry_point_name", parse_text, AT(hlsl.entry_point_name), "NAME", "renames the entry point in the module",
     FLAGS({DXC, "fspv-entrypoint-name=", NULL, 1})},
    {"extension", parse_item, AT(hlsl.allowed_extensions), "NAME", "allows only the SPIR-V extensions named so",
     FLAGS({DXC, "fspv-extension=", NULL, 1})},

    {"all_resources_bound", parse_switch, AT(container.all_resources_bound), NULL,
     "promises Direct3D's driver that every resource is bound",
     FLAGS({DXC, "all-resources-bound", "on", 0}, {DXC, "all_resources_bound", "on", 0})},
    {"resources_may_alias", parse_switch, AT(container.resources_may_alias), NULL,
     "tells Direct3D's driver that two UAVs may be one", FLAGS({DXC, "res-may-alias", "on", 0}, {DXC, "res_may_alias", "on", 0})},
    SWITCH("reserve_unused_registers", hlsl.reserves_unused_registers, DXC, "flegacy-resource-reservation",
           "an unused resource keeps others from its DXIL register, as in FXC"),
    {"binding_table", parse_text, AT(binding_table), "FILE", "a CSV file of DXIL registers for resources that name none",
     FLAGS({DXC, "import-binding-table", NULL, 1})},
    {"binding_table_define", parse_text, AT(binding_table_define), "MACRO", "takes that table from this macro",
     FLAGS({DXC, "binding-table-define", NULL, 1})},
    {"precise_output", parse_item, AT(hlsl.precise_outputs), "SEMANTIC", "for DXIL, makes this output precise",
     FLAGS({DXC, "precise-output", NULL, 1})},
    {"keep_reflection_in_code", parse_switch, AT(container.keep_reflection), NULL,
     "leaves the names and members of resources in DXIL's code as well", FLAGS({DXC, "Qkeep_reflect_in_dxil", "on", 0})},
    {"exports", parse_item, AT(hlsl.exports), "[NEW,...=]NAME;...", "a DXIL library has only these functions, perhaps renamed",
     FLAGS({DXC, "exports", NULL, 1})},
    SWITCH("export_shaders_only", hlsl.exports_only_shaders, DXC, "export-shaders-only",
           "a DXIL library has only its entry points"),
    {"default_linkage", parse_choice, AT(hlsl.default_linkage), "default|internal|external",
     "external exports every function of a DXIL library that is not static", FLAGS({DXC, "default-linkage", NULL, 1})},
    {"payload_qualifiers", parse_choice, AT(hlsl.payload_qualifiers), "auto|on|off",
     "whether DXIL keeps a [raypayload]'s read() and write(); by default from shader model 6.7",
     FLAGS({DXC, "enable-payload-qualifiers", "on", 0}, {DXC, "disable-payload-qualifiers", "off", 0})},
    {"pack_optimized", parse_switch, AT(hlsl.pack_optimized), NULL, "packs a stage's inputs and outputs tightly; linked stages must then declare the same",
     FLAGS({DXC, "pack-optimized", "on", 0}, {DXC, "pack_optimized", "on", 0}, {DXC, "pack-prefix-stable", "off", 0},
           {DXC, "pack_prefix_stable", "off", 0})},
    {"tessellation_partner", parse_text, AT(tessellation_partner), "FILE",
     "for GLSL to DXIL: the other tessellation stage, from the source's folder (sky.tese for sky.tesc)", NULL},
    {"patch_size", parse_number, AT(patch_size), "N",
     "for GLSL to DXIL: the control points that come into a control shader (as many as go out)", NULL},
    {"root_signature_define", parse_text, AT(container.root_signature_define), "MACRO",
     "takes DXIL's root signature from this macro, in place of the attribute", FLAGS({DXC, "rootsig-define", NULL, 1})},
    {"root_signature_version", parse_root_signature_version, AT(hlsl.root_signature_version), "rootsig_1_1|rootsig_1_0",
     "the version of root signatures", FLAGS({DXC, "force-rootsig-ver", NULL, 1}, {DXC, "force_rootsig_ver", NULL, 1})},
    SWITCH("strip_root_signature", container.strip_root_signature, DXC, "Qstrip_rootsignature",
           "checks the root signature, but leaves it out of the DXIL container"),
    SWITCH("strip_reflection", container.strip_reflection, DXC, "Qstrip_reflect",
           "leaves the part that D3DReflect reads out of the DXIL container"),
    SWITCH("strip_debug", container.strip_debug, DXC, "Qstrip_debug", "leaves lines and source out of the DXIL container"),
    SWITCH("pdb_in_private_data", container.has_private_pdb, DXC, "Qpdb_in_private",
           "keeps the PDB in the DXIL container, as its private data"),
    {"hash_source", parse_switch, AT(container.hash_source), NULL, "makes DXIL's shader hash cover its lines and source",
     FLAGS({DXC, "Zss", "on", 0}, {DXC, "Zsb", "off", 0})},
    {"debug_name", parse_text, AT(container.debug_name), "FILE", "the PDB that DXIL names (its hash and .pdb)", NULL},

    {"glsl_version", parse_glsl_version, AT(glsl.version), "VERSION", "overrides #version, as in 450core",
     FLAGS({GLSLC, "std=", NULL, 1})},
    SWITCH("auto_bind_uniforms", glsl.auto_bind_uniforms, GLSLC, "fauto-bind-uniforms",
           "gives bindings to GLSL uniforms that have none"),
    SWITCH("auto_map_locations", glsl.auto_map_locations, GLSLC, "fauto-map-locations",
           "gives locations to GLSL inputs and outputs that have none"),
    SWITCH("auto_combined_samplers", glsl.auto_combined_samplers, GLSLC, "fauto-combined-image-sampler",
           "turns GLSL textures into combined samplers"),
    SWITCH("nan_clamp", glsl.nan_clamp, GLSLC, "fnan-clamp", "makes GLSL's min, max and clamp avoid NaN"),
    SWITCH("hlsl_offsets", glsl.hlsl_offsets, GLSLC, "fhlsl-offsets", "packs the vectors of GLSL's blocks as HLSL does"),
    SWITCH("hlsl_io_mapping", glsl.hlsl_io_mapping, GLSLC, "fhlsl-iomap",
           "gives the binding bases texture, sampler, ubo and uav to the registers t, s, b and u"),
    {"glslang_include_search", parse_switch, AT(glsl.searches_as_glslang), NULL,
     "looks for GLSL's includes beside each file that is open, as glslangValidator does", NULL},
    {"glsl_limit", parse_glsl_limits, AT(glsl), "NAME N ...", "sets GLSL's limits, as in 'MaxDrawBuffers 4'",
     FLAGS({GLSLC, "flimit=", NULL, 1})},
    {"binding_base", parse_binding_base, AT(glsl), "KIND [STAGE] N", "the first automatic GLSL binding of a kind",
     FLAGS({GLSLC, "fimage-binding-base", "image", 1}, {GLSLC, "fsampler-binding-base", "sampler", 1},
           {GLSLC, "ftexture-binding-base", "texture", 1}, {GLSLC, "fubo-binding-base", "ubo", 1},
           {GLSLC, "fcbuffer-binding-base", "ubo", 1}, {GLSLC, "fssbo-binding-base", "ssbo", 1},
           {GLSLC, "fuav-binding-base", "uav", 1})},

    {"msl_version", parse_choice, AT(cross.msl_version), "2.3|2.0|2.1|2.2|2.4|3.0|3.1|3.2|4.0", "the version of MSL (2.3)", NULL},
    {"msl_platform", parse_choice, AT(cross.msl_platform), "macos|ios", "the system that MSL is written for", NULL},
    {"msl_slots", parse_slot_rules, AT(cross.msl_slots), "RULES", "orders and places Metal's slots, as in 'uniform_buffer at 4'", NULL},
    {"msl_count_unused", parse_switch, AT(cross.msl_count_unused), NULL, "keeps slots free for unused resources", NULL},
    {"msl_argument_buffers", parse_argument_sets, AT(cross.msl_argument_sets), "on|off|SETS", "makes descriptor sets argument buffers", NULL},
    {"essl_version", parse_choice, AT(cross.essl_version), "310|300|320", "the version of ESSL (310)", NULL},
    {"essl_depth_range", parse_switch, AT(cross.essl_depth_range), NULL,
     "maps clip-space depth from 0..w to OpenGL's -w..w", NULL},

    {"validator_version", parse_validator_version, AT(container.validator_minor), "1.N",
     "the oldest DXIL validator that must accept the output: 1.5 or later (1.8)",
     FLAGS({DXC, "validator-version", NULL, 1})},
    {"encoding", parse_nothing, 0, "NAME", "only for another compiler: Kiln reads UTF-8 and marked UTF-16, and writes UTF-8",
     FLAGS({DXC, "encoding", NULL, 1})},
    {"no_effect", parse_nothing, 0, NULL, "accepted, as they do not change what a shader means", flags_without_effect},
    {"not_supported", parse_refusal, 0, NULL, NULL, refused_flags},
    {0},
};
// clang-format on

Setting compile_setting(const char *key, const char *value) {
    Setting setting = {.option = option_find(compile_options, bytes_of(key)), .value = value};
    assert(setting.option);
    return setting;
}

bool option_is_list(const Option *option) {
    OptionParser *parse = option->parse;
    return parse == parse_item || parse == parse_define || parse == parse_shift || parse == parse_register_slot ||
           parse == parse_binding_base || parse == parse_enabled_warning || parse == parse_error_warning ||
           parse == parse_glsl_limits || parse == parse_plain_warning;
}

// glslang's rule for HLSL, in DXC's terms.
static void shift_registers_by_bases(Arena *arena, CompileOptions *options) {
    static const char classes[] = {[shaderc_uniform_kind_texture] = 't',
                                   [shaderc_uniform_kind_sampler] = 's',
                                   [shaderc_uniform_kind_buffer] = 'b',
                                   [shaderc_uniform_kind_unordered_access_view] = 'u'};
    options->hlsl.shift_implicit_bindings = true;
    FOR_EACH(const GlslBindingBase, base, options->glsl.binding_bases)
        if (classes[base->kind] && (!base->stage || base->stage == chosen_stage(options)))
            ARRAY_PUSH(arena, options->hlsl.shifts, (HlslShift){classes[base->kind], HLSL_ALL_SPACES, base->base});
}

const char *compile_options_from(Arena *arena, const char *source, Settings settings, CompileOptions *options) {
    *options = (CompileOptions){.source = source,
                                .entry = "main",
                                .target = target_find("vulkan1.2"),
                                .validate = true,
                                .hlsl.checked_bindings = true,
                                .settings = settings};
    const char *error = settings_apply(arena, settings, options);
    if (options->hlsl.dx9_compatibility && !options->hlsl.language_version)
        options->hlsl.language_version = 2016;
    if (options->hlsl.dx9_compatibility && options->hlsl.language_version > 2016 && !error)
        error = "dx9_compatibility (-Gec) is only for HLSL 2016";
    if (options->target->family == TARGET_OWN && !options->compiler && !error)
        error = "own_target needs a compiler";
    if (!options->language)
        options->language = language_from_path(source);
    if (options->glsl.hlsl_io_mapping)
        shift_registers_by_bases(arena, options);
    return error;
}
