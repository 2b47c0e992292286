#include "base/strings.h"
#include "cross/crossing.h"
#include "ir/lines.h"
#include "ir/names.h"

void crossing_refuse(Crossing *crossing, Id variable, const char *format, ...) {
    if (crossing->problem)
        return;
    va_list arguments;
    va_start(arguments, format);
    crossing->problem = text_format_list(crossing->arena, format, arguments);
    va_end(arguments);
    crossing->module_line = variable ? line_of_id(crossing->job->module, variable) : 0;
}

// The block that SPIRV-Cross names, or else the only one.
static Id blamed_block(const Crossing *crossing, const char *message) {
    const Reflection *reflection = crossing->job->reflection;
    Id first = 0;
    FOR_EACH(const ReflectedResource, resource, reflection->resources) {
        if (!resource->used || !resource->type.structure)
            continue;
        if (strstr(message, text_format(crossing->arena, "%s)", resource->name)))
            return resource->variable;
        first = first ? UINT32_MAX : resource->variable;
    }
    return first == UINT32_MAX ? 0 : first;
}

// The line of the first use of a resource or a built-in that the text names.
static uint32_t line_of_named(const Crossing *crossing, const char *text) {
    const CrossJob *job = crossing->job;
    const char *name = "";
    FOR_EACH(const ReflectedRemap, remap, job->reflection->remap)
        name = remap->symbol && text_has_word(text, remap->symbol) ? remap->name : name;
    FOR_EACH(const ReflectedResource, resource, job->reflection->resources) {
        if (*name && text_equal(resource->name, name))
            return line_of_id(job->module, resource->variable);
    }
    const ReflectedVariables sides[] = {job->reflection->inputs.builtins, job->reflection->outputs.builtins};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        FOR_EACH(const ReflectedVariable, variable, sides[i]) {
            name = builtin_name(variable->builtin);
            if (name && text_has_word(text, text_format(crossing->arena, "gl_%s", name)))
                return line_of_built_in(job->module, variable->builtin);
        }
    }
    return 0;
}

static uint32_t line_of_wide_type(const Module *module, SpvOp opcode) {
    FOR_EACH_INSTRUCTION(global, module->globals) {
        if (global->opcode == opcode && global->operands[0] == 64)
            return line_of_id(module, global->result);
    }
    return 0;
}

// SPIRV-Cross says what it lacks, but not where.
static uint32_t blamed_line(const Module *module, const char *message) {
    static const struct {
        const char *mention;
        SpvOp first, last;
    } causes[] = {{"textureGather", SpvOpImageGather, SpvOpImageDrefGather},
                  {"derivative_control", SpvOpDPdxFine, SpvOpFwidthCoarse},
                  {"textureQueryLod", SpvOpImageQueryLod, SpvOpImageQueryLod},
                  {"textureQueryLevels", SpvOpImageQueryLevels, SpvOpImageQueryLevels},
                  {"Extended arithmetic", SpvOpIAddCarry, SpvOpSMulExtended},
                  {"ubgroup", SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap},
                  {"RayQuery", SpvOpRayQueryInitializeKHR, SpvOpRayQueryProceedKHR},
                  {"parse ", SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseRead}};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        if (strstr(message, causes[i].mention))
            return line_of_opcode(module, causes[i].first, causes[i].last);
    }
    return strstr(message, "FP64")              ? line_of_wide_type(module, SpvOpTypeFloat)
           : strstr(message, "64-bit integers") ? line_of_wide_type(module, SpvOpTypeInt)
                                                : 0;
}

static void note_problem(void *context, const char *message) {
    Crossing *crossing = context;
    if (crossing->problem)
        return;
    if (strstr(message, "cannot be expressed as")) { // it would blame push constants for any block
        crossing_refuse(crossing, blamed_block(crossing, message),
                        "a block whose offsets are not those of std140 or std430; in HLSL, try 'layout = gl' and no "
                        "packoffset [inexpressible-layout]");
        return;
    }
    crossing_refuse(crossing, 0, "%s [untranslatable]", message);
    crossing->module_line = blamed_line(crossing->job->module, message);
}

ReflectedRemap *crossing_remap(Crossing *crossing, const char *name, const char *slot, uint32_t index) {
    Reflection *reflection = crossing->job->reflection;
    ARRAY_PUSH(crossing->arena, reflection->remap, (ReflectedRemap){.name = name, .slot = slot, .index = index});
    return &ARRAY_LAST(reflection->remap);
}

const char *crossing_text(Crossing *crossing) {
    const char *text = NULL;
    spvc_compiler_options_set_bool(crossing->options, SPVC_COMPILER_OPTION_EMIT_LINE_DIRECTIVES,
                                   crossing->writes_lines);
    spvc_compiler_options_set_bool(crossing->options, SPVC_COMPILER_OPTION_FORCE_TEMPORARY, crossing->names_values);
    spvc_compiler_install_compiler_options(crossing->compiler, crossing->options);
    return !crossing->problem && spvc_compiler_compile(crossing->compiler, &text) == SPVC_SUCCESS ? text : NULL;
}

static void choose_entry_point(const Crossing *crossing) {
    const spvc_entry_point *entries = NULL;
    size_t count = 0;
    spvc_compiler_get_entry_points(crossing->compiler, &entries, &count);
    const ReflectedEntry *wanted = &crossing->job->reflection->entry;
    for (size_t i = 0; i < count; i++)
        if (text_equal(entries[i].name, wanted->name) && stage_of_model(entries[i].execution_model) == wanted->stage)
            spvc_compiler_set_entry_point(crossing->compiler, entries[i].name, entries[i].execution_model);
}

static bool read_module(Crossing *crossing) {
    const CrossJob *job = crossing->job;
    spvc_parsed_ir module;
    spvc_set used;
    if (spvc_context_parse_spirv(crossing->context, (const SpvId *)job->binary.data, job->binary.size / sizeof(SpvId),
                                 &module) ||
        spvc_context_create_compiler(crossing->context, job->is_metal ? SPVC_BACKEND_MSL : SPVC_BACKEND_GLSL, module,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &crossing->compiler))
        return false;
    choose_entry_point(crossing);
    return !spvc_compiler_create_compiler_options(crossing->compiler, &crossing->options) &&
           !spvc_compiler_get_active_interface_variables(crossing->compiler, &used) &&
           !spvc_compiler_create_shader_resources_for_active_variables(crossing->compiler, &crossing->resources, used);
}

// The text is in the job's arena.
static const char *write_text(Crossing *crossing) {
    if (spvc_context_create(&crossing->context) != SPVC_SUCCESS)
        return NULL;
    spvc_context_set_error_callback(crossing->context, note_problem, crossing);
    const char *text = !read_module(crossing)    ? NULL
                       : crossing->job->is_metal ? write_msl(crossing)
                                                 : write_essl(crossing);
    text = text && !crossing->problem ? text_copy(crossing->arena, text) : NULL;
    spvc_context_destroy(crossing->context);
    return text;
}

// Blanks the #line directives, which ESSL cannot take, and gives for each line of the text where it came from.
static KilnLocation *take_directives(const Crossing *crossing, Strings lines) {
    static const char directive[] = "#line ";
    KilnLocation location = {.file = crossing->job->path},
                 *origins = NEW_ARRAY(crossing->arena, KilnLocation, lines.count);
    for (uint32_t i = 0; i < lines.count; i++) {
        bool is_directive = text_starts_with(lines.items[i], directive);
        Strings parts = text_split(crossing->arena, is_directive ? lines.items[i] + strlen(directive) : "", "\"");
        if (parts.count == 2 && text_to_number(parts.items[0], &location.line))
            location.file = parts.items[1];
        if (is_directive || strstr(lines.items[i], "GL_GOOGLE_cpp_style_line_directive"))
            lines.items[i] = "";
        origins[i] = location;
    }
    return origins;
}

// Locates a flaw in the generated text. The text is generated again with a statement and a #line for each instruction.
static KilnLocation trace_flaw(const CrossJob *job, Arena *arena) {
    Crossing crossing = {job, arena, .names_values = true, .writes_lines = true};
    const char *text = write_text(&crossing);
    Strings lines = text_lines(arena, text ? text : "");
    const KilnLocation *origins = take_directives(&crossing, lines);
    if (text)
        check_text(&crossing, strings_join(arena, lines, "\n"));
    if (!crossing.text_line || crossing.text_line > lines.count)
        return (KilnLocation){0};
    KilnLocation origin = origins[crossing.text_line - 1];
    if (origin.line)
        return origin;
    const char *declaration = lines.items[crossing.text_line - 1];
    uint32_t use = line_of_named(&crossing, declaration);
    use = use ? use : blamed_line(job->module, declaration);
    return use ? module_location(job->module, use) : origin;
}

// What has no line of its own is blamed on the entry point.
static KilnLocation locate_problem(const Crossing *crossing) {
    const CrossJob *job = crossing->job;
    KilnLocation traced =
        !crossing->module_line && crossing->text_line ? trace_flaw(job, crossing->arena) : (KilnLocation){0};
    if (traced.line)
        return traced;
    uint32_t line = crossing->module_line ? crossing->module_line : line_of_entry_point(job->module);
    return line ? module_location(job->module, line) : (KilnLocation){.file = job->path};
}

Bytes cross_compile(const CrossJob *given, Diagnostics *diagnostics) {
    CrossJob *job = arena_copy(diagnostics->arena, given, sizeof *given);
    Crossing crossing = {.job = job, .arena = diagnostics->arena};
    crossing.names_values = job->is_metal && split_matrix_columns(crossing.arena, &job->binary);
    check_features(&crossing);
    const char *text = crossing.problem ? NULL : write_text(&crossing);
    if (text)
        check_text(&crossing, text);
    if (text && !crossing.problem)
        return bytes_of(text);
    diagnose(diagnostics, KILN_SEVERITY_UNSUPPORTED, locate_problem(&crossing), "in %s: %s",
             job->is_metal ? "MSL" : "ESSL",
             crossing.problem ? crossing.problem : "SPIRV-Cross gave no reason [untranslatable]");
    return (Bytes){0};
}
