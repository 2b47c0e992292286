#include "base/stages.h"
#include "cross/crossing.h"

static void note_problem(void *context, const char *message) {
    Crossing *crossing = context;
    if (strstr(message, "cannot be expressed as")) // it would blame push constants for any block
        message =
            "a block whose offsets are not those of std140 or std430; in HLSL, try 'layout = gl' and no packoffset";
    if (!crossing->problem)
        crossing->problem = text_copy(crossing->arena, message);
}

ReflectedRemap *crossing_remap(Crossing *crossing, const char *name, const char *slot, uint32_t index) {
    Reflection *reflection = crossing->job->reflection;
    ARRAY_PUSH(crossing->arena, reflection->remap, (ReflectedRemap){.name = name, .slot = slot, .index = index});
    return &ARRAY_LAST(reflection->remap);
}

const char *crossing_text(Crossing *crossing) {
    const char *text = NULL;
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

// Metal tessellates in compute kernels that the engine must drive, and has no geometry stage. SPIRV-Cross ends the
// process at an unbounded array.
static const char *known_problem(Arena *arena, const CrossJob *job) {
    KilnStage stage = job->reflection->entry.stage;
    bool is_common = stage == KILN_STAGE_VERTEX || stage == KILN_STAGE_FRAGMENT || stage == KILN_STAGE_COMPUTE;
    if (!is_common && (job->is_metal || !stage || stage > KILN_STAGE_COMPUTE))
        return text_format(arena, "the %s stage", stage_names(stage)->name);
    FOR_EACH(const ReflectedResource, resource, job->reflection->resources)
        if (resource->used && !resource->count)
            return text_format(arena, "the unbounded array '%s'; give it a length", resource->name);
    return NULL;
}

Bytes cross_compile(const CrossJob *job, Diagnostics *diagnostics) {
    Crossing crossing = {job, diagnostics->arena, .problem = known_problem(diagnostics->arena, job)};
    Bytes output = {0};
    if (!crossing.problem && spvc_context_create(&crossing.context) == SPVC_SUCCESS) {
        spvc_context_set_error_callback(crossing.context, note_problem, &crossing);
        const char *text = !read_module(&crossing) ? NULL
                           : job->is_metal         ? write_msl(&crossing)
                                                   : write_essl(&crossing);
        if (text && !crossing.problem)
            output = bytes_of(text_copy(crossing.arena, text));
        spvc_context_destroy(crossing.context);
    }
    if (!output.data)
        diagnose(diagnostics, KILN_SEVERITY_UNSUPPORTED, (KilnLocation){.file = job->path}, "in %s: %s",
                 job->is_metal ? "MSL" : "ESSL", crossing.problem ? crossing.problem : "SPIRV-Cross gave no reason");
    return output;
}
