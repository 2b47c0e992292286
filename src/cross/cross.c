#include "base/strings.h"
#include "cross/cross_compiler.h"
#include "ir/lines.h"
#include "ir/names.h"
#include "platform/out_of_memory.h"

#include <stdlib.h>

void cross_refuse(CrossCompiler *cross, Id variable, const char *format, ...) {
    if (cross->problem)
        return;
    va_list arguments;
    va_start(arguments, format);
    cross->problem = text_format_list(cross->arena, format, arguments);
    va_end(arguments);
    cross->module_line = variable ? line_of_id(cross->job->module, variable) : 0;
}

// The block that SPIRV-Cross names, or else the only one.
static Id blamed_block(const CrossCompiler *cross, const char *message) {
    const Reflection *reflection = cross->job->reflection;
    Id first = 0;
    FOR_EACH(const ReflectedResource, resource, reflection->resources) {
        if (!resource->used || !resource->type.structure)
            continue;
        if (strstr(message, text_format(cross->arena, "%s)", resource->name)))
            return resource->variable;
        first = first ? UINT32_MAX : resource->variable;
    }
    return first == UINT32_MAX ? 0 : first;
}

// The line of the first use of a resource or a built-in that the text names.
static uint32_t line_of_named(const CrossCompiler *cross, const char *text) {
    const CrossJob *job = cross->job;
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
            if (name && text_has_word(text, text_format(cross->arena, "gl_%s", name)))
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
    CrossCompiler *cross = context;
    if (cross->problem)
        return;
    if (strstr(message, "cannot be expressed as")) { // it would blame push constants for any block
        cross_refuse(cross, blamed_block(cross, message),
                     "a block whose offsets are not those of std140 or std430; in HLSL, try 'layout = gl' and no "
                     "packoffset [inexpressible-layout]");
        return;
    }
    cross_refuse(cross, 0, "%s [untranslatable]", message);
    cross->module_line = blamed_line(cross->job->module, message);
}

ReflectedRemap *cross_remap(CrossCompiler *cross, const char *name, const char *slot, uint32_t index) {
    Reflection *reflection = cross->job->reflection;
    ARRAY_PUSH(cross->arena, reflection->remap, (ReflectedRemap){.name = name, .slot = slot, .index = index});
    return &ARRAY_LAST(reflection->remap);
}

const char *cross_text(CrossCompiler *cross) {
    const char *text = NULL;
    spvc_compiler_options_set_bool(cross->options, SPVC_COMPILER_OPTION_EMIT_LINE_DIRECTIVES, cross->writes_lines);
    spvc_compiler_options_set_bool(cross->options, SPVC_COMPILER_OPTION_FORCE_TEMPORARY, cross->names_values);
    spvc_compiler_install_compiler_options(cross->compiler, cross->options);
    return !cross->problem && spvc_compiler_compile(cross->compiler, &text) == SPVC_SUCCESS ? text : NULL;
}

static void choose_entry_point(const CrossCompiler *cross) {
    const spvc_entry_point *entries = NULL;
    size_t count = 0;
    spvc_compiler_get_entry_points(cross->compiler, &entries, &count);
    const ReflectedEntry *wanted = &cross->job->reflection->entry;
    for (size_t i = 0; i < count; i++)
        if (text_equal(entries[i].name, wanted->name) && stage_of_model(entries[i].execution_model) == wanted->stage)
            spvc_compiler_set_entry_point(cross->compiler, entries[i].name, entries[i].execution_model);
}

static bool read_module(CrossCompiler *cross) {
    const CrossJob *job = cross->job;
    spvc_parsed_ir module;
    spvc_set used;
    if (spvc_context_parse_spirv(cross->context, (const SpvId *)job->binary.data, job->binary.size / sizeof(SpvId),
                                 &module) ||
        spvc_context_create_compiler(cross->context, job->is_metal ? SPVC_BACKEND_MSL : SPVC_BACKEND_GLSL, module,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &cross->compiler))
        return false;
    choose_entry_point(cross);
    return !spvc_compiler_create_compiler_options(cross->compiler, &cross->options) &&
           !spvc_compiler_get_active_interface_variables(cross->compiler, &used) &&
           !spvc_compiler_create_shader_resources_for_active_variables(cross->compiler, &cross->resources, used);
}

// The text is in the job's arena.
static const char *write_text(CrossCompiler *cross) {
    if (spvc_context_create(&cross->context) != SPVC_SUCCESS)
        return NULL;
    spvc_context_set_error_callback(cross->context, note_problem, cross);
    const char *text = !read_module(cross) ? NULL : cross->job->is_metal ? write_msl(cross) : write_essl(cross);
    text = text && !cross->problem ? text_copy(cross->arena, text) : NULL;
    spvc_context_destroy(cross->context);
    return text;
}

// Blanks the #line directives, which ESSL cannot take, and gives for each line of the text where it came from.
static KilnLocation *take_directives(const CrossCompiler *cross, Strings lines) {
    static const char directive[] = "#line ";
    KilnLocation location = {.file = cross->job->path}, *origins = NEW_ARRAY(cross->arena, KilnLocation, lines.count);
    for (uint32_t i = 0; i < lines.count; i++) {
        bool is_directive = text_starts_with(lines.items[i], directive);
        Strings parts = text_split(cross->arena, is_directive ? lines.items[i] + strlen(directive) : "", "\"");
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
    CrossCompiler cross = {job, arena, .names_values = true, .writes_lines = true};
    const char *text = write_text(&cross);
    Strings lines = text_lines(arena, text ? text : "");
    const KilnLocation *origins = take_directives(&cross, lines);
    if (text)
        check_text(&cross, strings_join(arena, lines, "\n"));
    if (!cross.text_line || cross.text_line > lines.count)
        return (KilnLocation){0};
    KilnLocation origin = origins[cross.text_line - 1];
    if (origin.line)
        return origin;
    const char *declaration = lines.items[cross.text_line - 1];
    uint32_t use = line_of_named(&cross, declaration);
    use = use ? use : blamed_line(job->module, declaration);
    return use ? module_location(job->module, use) : origin;
}

// What has no line of its own is blamed on the entry point.
static KilnLocation locate_problem(const CrossCompiler *cross) {
    const CrossJob *job = cross->job;
    KilnLocation traced = !cross->module_line && cross->text_line ? trace_flaw(job, cross->arena) : (KilnLocation){0};
    if (traced.line)
        return traced;
    uint32_t line = cross->module_line ? cross->module_line : line_of_entry_point(job->module);
    return line ? module_location(job->module, line) : (KilnLocation){.file = job->path};
}

// SPIRV-Cross writes through a null pointer when one of its pools cannot grow, so it starts only if there is room.
static void require_room(Bytes module) {
    enum { BYTES_FOR_ANY = 4 << 20, BYTES_FOR_EACH = 64 };
    void *volatile room = malloc(BYTES_FOR_ANY + module.size * BYTES_FOR_EACH);
    if (!room)
        platform_out_of_memory();
    free(room);
}

Bytes cross_compile(const CrossJob *given, Diagnostics *diagnostics) {
    CrossJob *job = arena_copy(diagnostics->arena, given, sizeof *given);
    CrossCompiler cross = {.job = job, .arena = diagnostics->arena};
    cross.names_values = job->is_metal && split_matrix_columns(cross.arena, &job->binary);
    check_features(&cross);
    require_room(job->binary);
    const char *text = cross.problem ? NULL : write_text(&cross);
    if (cross.problem && text_starts_with(cross.problem, "std::bad_alloc")) // SPIRV-Cross passes on only the text
        platform_out_of_memory();
    if (text)
        check_text(&cross, text);
    if (text && !cross.problem)
        return bytes_of(text);
    diagnose(diagnostics, KILN_SEVERITY_UNSUPPORTED, locate_problem(&cross), "in %s: %s",
             job->is_metal ? "MSL" : "ESSL",
             cross.problem ? cross.problem : "SPIRV-Cross gave no reason [untranslatable]");
    return (Bytes){0};
}
