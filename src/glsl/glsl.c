#include "glsl/glsl.h"

#include "glsl/escapes.h"
#include "glsl/newer_extensions.h"
#include "glsl/withheld_values.h"
#include "platform/out_of_memory.h"

#include <errno.h>

// For each stage: the kind that forces it, and the kind that lets a pragma overrule it.
static const shaderc_shader_kind stage_kinds[KILN_STAGE_COUNT][2] = {
    [KILN_STAGE_UNKNOWN] = {shaderc_glsl_infer_from_source, shaderc_glsl_infer_from_source},
    [KILN_STAGE_VERTEX] = {shaderc_vertex_shader, shaderc_glsl_default_vertex_shader},
    [KILN_STAGE_HULL] = {shaderc_tess_control_shader, shaderc_glsl_default_tess_control_shader},
    [KILN_STAGE_DOMAIN] = {shaderc_tess_evaluation_shader, shaderc_glsl_default_tess_evaluation_shader},
    [KILN_STAGE_GEOMETRY] = {shaderc_geometry_shader, shaderc_glsl_default_geometry_shader},
    [KILN_STAGE_FRAGMENT] = {shaderc_fragment_shader, shaderc_glsl_default_fragment_shader},
    [KILN_STAGE_COMPUTE] = {shaderc_compute_shader, shaderc_glsl_default_compute_shader},
    [KILN_STAGE_TASK] = {shaderc_task_shader, shaderc_glsl_default_task_shader},
    [KILN_STAGE_MESH] = {shaderc_mesh_shader, shaderc_glsl_default_mesh_shader},
    [KILN_STAGE_RAY_GENERATION] = {shaderc_raygen_shader, shaderc_glsl_default_raygen_shader},
    [KILN_STAGE_INTERSECTION] = {shaderc_intersection_shader, shaderc_glsl_default_intersection_shader},
    [KILN_STAGE_ANY_HIT] = {shaderc_anyhit_shader, shaderc_glsl_default_anyhit_shader},
    [KILN_STAGE_CLOSEST_HIT] = {shaderc_closesthit_shader, shaderc_glsl_default_closesthit_shader},
    [KILN_STAGE_MISS] = {shaderc_miss_shader, shaderc_glsl_default_miss_shader},
    [KILN_STAGE_CALLABLE] = {shaderc_callable_shader, shaderc_glsl_default_callable_shader},
    [KILN_STAGE_LIBRARY] = {shaderc_glsl_infer_from_source, shaderc_glsl_infer_from_source},
};

typedef struct Includer {
    IncludeResolver *resolver;
    Escaper escaper;
    const InputFile *stack[INCLUDE_DEPTH_LIMIT + 1];
    const char *too_deep;     // once set, every include fails: glslang goes on after errors, and a cycle may branch
    const char *quoted_error; // if the last include was in quotes and failed; glslang then asks for it as if in <>
} Includer;

static shaderc_include_result *resolve_include(void *context, const char *name, int type, const char *requester,
                                               size_t depth) {
    (void)requester;
    Includer *includer = context;
    IncludeResolver *resolver = includer->resolver;
    shaderc_include_result *result = NEW(resolver->arena, shaderc_include_result);
    const InputFile *file = NULL;
    const char *quoted_error = includer->quoted_error;
    includer->quoted_error = NULL;
    if (!includer->too_deep)
        file = resolver_include(resolver, unescape_text(&includer->escaper, bytes_of(name)).data,
                                type == shaderc_include_type_standard, includer->stack, (uint32_t)depth);
    if (file && depth < COUNT_OF(includer->stack)) {
        includer->stack[depth] = file;
        const char *path = escape_path(&includer->escaper, file->path);
        Bytes text = escape_source(&includer->escaper, file->text);
        *result = (shaderc_include_result){path, strlen(path), text.data, text.size, NULL};
        return result;
    }
    const char *error = includer->too_deep ? includer->too_deep : file ? "includes nest too deeply" : resolver->error;
    if (type == shaderc_include_type_relative)
        includer->quoted_error = error;
    else if (quoted_error)
        error = quoted_error;
    if (depth >= INCLUDE_DEPTH_LIMIT)
        includer->too_deep = error;
    Bytes message = escape_source(&includer->escaper, bytes_of(error));
    *result = (shaderc_include_result){"", 0, message.data, message.size, NULL};
    return result;
}

static void release_include(void *context, shaderc_include_result *result) {
    (void)context, (void)result; // it is in the job's arena
}

static void set_defines(shaderc_compile_options_t options, Strings defines, Escaper *escaper) {
    FOR_EACH(const char *, given, defines) {
        const char *define = escape_source(escaper, bytes_of(*given)).data;
        size_t name_length = strcspn(define, "=");
        const char *value = define + name_length + (define[name_length] == '=');
        shaderc_compile_options_add_macro_definition(options, define, name_length, value, strlen(value));
    }
}

static void set_glsl_options(shaderc_compile_options_t options, const GlslOptions *glsl) {
    int version;
    shaderc_profile profile;
    if (glsl->version && shaderc_parse_version_profile(glsl->version, &version, &profile))
        shaderc_compile_options_set_forced_version_profile(options, version, profile);
    shaderc_compile_options_set_auto_bind_uniforms(options, glsl->auto_bind_uniforms);
    shaderc_compile_options_set_auto_map_locations(options, glsl->auto_map_locations);
    shaderc_compile_options_set_auto_combined_image_sampler(options, glsl->auto_combined_samplers);
    shaderc_compile_options_set_nan_clamp(options, glsl->nan_clamp);
    shaderc_compile_options_set_hlsl_offsets(options, glsl->hlsl_offsets);
    shaderc_compile_options_set_hlsl_io_mapping(options, glsl->hlsl_io_mapping);
    FOR_EACH(GlslLimit, limit, glsl->limits)
        shaderc_compile_options_set_limit(options, limit->limit, limit->value);
    FOR_EACH(GlslBindingBase, base, glsl->binding_bases) {
        if (base->stage)
            shaderc_compile_options_set_binding_base_for_stage(options, stage_kinds[base->stage][0], base->kind,
                                                               base->base);
        else
            shaderc_compile_options_set_binding_base(options, base->kind, base->base);
    }
}

static shaderc_compile_options_t create_options(const GlslJob *job, Strings defines, Includer *includer) {
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    if (!options)
        platform_out_of_memory();
    if (job->opengl)
        shaderc_compile_options_set_target_env(options, shaderc_target_env_opengl, shaderc_env_version_opengl_4_5);
    else
        shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                               shaderc_env_version_vulkan_1_0 | job->vulkan_minor << 12);
    shaderc_compile_options_set_target_spirv(options, (shaderc_spirv_version)job->spirv_version);
    shaderc_compile_options_set_include_callbacks(options, resolve_include, release_include, includer);
    shaderc_compile_options_set_invert_y(options, job->invert_y);
    if (job->debug_info)
        shaderc_compile_options_set_generate_debug_info(options);
    set_defines(options, defines, &includer->escaper);
    set_glsl_options(options, job->options);
    return options;
}

// Looking for the pragma makes shaderc preprocess twice, so it is asked to only where there may be one.
static shaderc_shader_kind shader_kind(const GlslJob *job) {
    if (job->stage)
        return stage_kinds[job->stage][0];
    const Preprocessed *scanned = job->preprocessed;
    bool may_have_pragma =
        !scanned || scanned->uncertain || scanned->shader_stage || strstr(job->source->text.data, "shader_stage");
    return stage_kinds[job->default_stage][may_have_pragma];
}

typedef struct Answer {
    shaderc_compilation_status status;
    const char *messages;
    Bytes output;
} Answer;

static Answer run_shaderc(shaderc_compiler_t compiler, const GlslJob *job, Strings defines, IncludeResolver *resolver) {
    Arena *arena = resolver->arena;
    Includer includer = {resolver, escaper_create(arena), .stack = {job->source}};
    Escaper *escaper = &includer.escaper;
    Bytes text = escape_source(escaper, job->source->text);
    shaderc_compile_options_t options = create_options(job, defines, &includer);
    errno = 0;
    shaderc_compilation_result_t result =
        (job->preprocess_only ? shaderc_compile_into_preprocessed_text : shaderc_compile_into_spv)(
            compiler, text.data, text.size, shader_kind(job), escape_path(escaper, job->source->path), "main", options);
    // shaderc catches the exception of a failed allocation, and calls it an internal error.
    if (!result || (errno == ENOMEM &&
                    shaderc_result_get_compilation_status(result) == shaderc_compilation_status_internal_error)) {
        shaderc_result_release(result);
        shaderc_compile_options_release(options);
        platform_out_of_memory();
    }
    Answer answer = {
        .status = shaderc_result_get_compilation_status(result),
        .messages = unescape_text(escaper, bytes_of(text_copy(arena, shaderc_result_get_error_message(result)))).data};
    if (answer.status == shaderc_compilation_status_success) {
        size_t size = shaderc_result_get_length(result);
        Bytes output = {arena_copy(arena, shaderc_result_get_bytes(result), size), size};
        answer.output = (job->preprocess_only ? unescape_text : unescape_module)(escaper, output);
    }
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    return answer;
}

static void report(Answer answer, const char *path, const Inputs *inputs, Diagnostics *diagnostics) {
    parse_compiler_messages(answer.messages, path, inputs, diagnostics);
    if (answer.status != shaderc_compilation_status_success)
        note_newer_extension(answer.messages, path, diagnostics);
    if (answer.status == shaderc_compilation_status_success || diagnostics->error_count)
        return;
    if (answer.status == shaderc_compilation_status_invalid_stage)
        diagnose(diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = path},
                 "the stage is unknown: set it, name the file like 'sky.frag', or add '#pragma shader_stage(fragment)' "
                 "[unknown-stage]");
    else
        diagnose(diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = path},
                 "Kiln has a bug: shaderc failed with status %d", (int)answer.status);
}

// glslang refuses such a source too, but for some stages it first prints every built-in function.
static bool lacks_version(const GlslJob *job) {
    const Preprocessed *scanned = job->preprocessed;
    return !job->options->version && !job->preprocess_only &&
           (scanned && scanned->succeeded ? !scanned->glsl_version : !strstr(job->source->text.data, "version"));
}

GlslResult glsl_compile(GlslCompiler *compiler, const GlslJob *job, IncludeResolver *resolver,
                        Diagnostics *diagnostics) {
    if (lacks_version(job)) {
        diagnose(
            diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){job->source->path, 1, 0, NULL},
            "GLSL must start with a line like '#version 450'; if this is HLSL, set its language [missing-version]");
        return (GlslResult){0};
    }
    if (!compiler->shaderc && !(compiler->shaderc = shaderc_compiler_initialize()))
        platform_out_of_memory();
    const bool *needed = job->needed_values;
    Strings fewer = needed ? withhold_values(resolver->arena, job->defines, needed) : (Strings){0};
    Answer answer = run_shaderc(compiler->shaderc, job, fewer.count ? fewer : job->defines, resolver);
    bool needs_more = fewer.count && misses_withheld_value(resolver->arena, answer.messages, job->defines, needed);
    if (needs_more)
        answer = run_shaderc(compiler->shaderc, job, job->defines, resolver);
    report(answer, job->source->path, &resolver->inputs, diagnostics);
    return (GlslResult){answer.output, .confirms_needed_values = needed && !needs_more};
}

void glsl_compiler_end(GlslCompiler *compiler) {
    if (compiler->shaderc)
        shaderc_compiler_release(compiler->shaderc);
}
