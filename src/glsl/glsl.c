#include "glsl/glsl.h"

#include "base/record.h"
#include "glsl/items.h"

// A source with fewer tokens has too little to leave out.
enum { FEWEST_TOKENS_TO_THIN = 2000, MOST_REMEMBERED_BYTES = 32 << 20 };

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
    const Inputs *scanned;
    const Bytes *thin_texts; // one for each file that was scanned, or NULL
    const InputFile *stack[INCLUDE_DEPTH_LIMIT + 1];
    const char *too_deep; // once set, every include fails: glslang goes on after errors, and a cycle may branch
} Includer;

static Bytes text_of(const Includer *includer, const InputFile *file) {
    for (uint32_t i = 0; includer->thin_texts && i < includer->scanned->files.count; i++)
        if (text_equal(includer->scanned->files.items[i]->path, file->path))
            return includer->thin_texts[i];
    return file->text;
}

static shaderc_include_result *resolve_include(void *context, const char *name, int type, const char *requester,
                                               size_t depth) {
    (void)requester;
    Includer *includer = context;
    IncludeResolver *resolver = includer->resolver;
    shaderc_include_result *result = NEW(resolver->arena, shaderc_include_result);
    const InputFile *file = NULL;
    if (!includer->too_deep)
        file =
            resolver_include(resolver, name, type == shaderc_include_type_standard, includer->stack, (uint32_t)depth);
    if (file && depth < COUNT_OF(includer->stack)) {
        includer->stack[depth] = file;
        Bytes text = text_of(includer, file);
        *result = (shaderc_include_result){file->path, strlen(file->path), text.data, text.size, NULL};
        return result;
    }
    const char *error = includer->too_deep ? includer->too_deep : file ? "includes nest too deeply" : resolver->error;
    if (depth >= INCLUDE_DEPTH_LIMIT)
        includer->too_deep = error;
    *result = (shaderc_include_result){"", 0, error, strlen(error), NULL};
    return result;
}

static void release_include(void *context, shaderc_include_result *result) {
    (void)context, (void)result; // it is in the job's arena
}

static void set_defines(shaderc_compile_options_t options, Strings defines) {
    FOR_EACH(const char *, define, defines) {
        size_t name_length = strcspn(*define, "=");
        const char *value = *define + name_length + ((*define)[name_length] == '=');
        shaderc_compile_options_add_macro_definition(options, *define, name_length, value, strlen(value));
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
    FOR_EACH(GlslBindingBase, base, glsl->binding_bases) {
        if (base->stage)
            shaderc_compile_options_set_binding_base_for_stage(options, stage_kinds[base->stage][0], base->kind,
                                                               base->base);
        else
            shaderc_compile_options_set_binding_base(options, base->kind, base->base);
    }
}

static shaderc_compile_options_t create_options(const GlslJob *job, Includer *includer) {
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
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
    set_defines(options, job->defines);
    set_glsl_options(options, job->options);
    return options;
}

// Looking for the pragma makes shaderc preprocess twice, so it is asked to only where there may be one.
static shaderc_shader_kind shader_kind(const GlslJob *job) {
    if (job->stage)
        return stage_kinds[job->stage][0];
    return stage_kinds[job->default_stage][strstr(job->source->text.data, "shader_stage") != NULL];
}

static Bytes run_shaderc(shaderc_compiler_t compiler, const GlslJob *job, const Bytes *thin_texts,
                         IncludeResolver *resolver, Diagnostics *diagnostics) {
    const InputFile *source = job->source;
    Includer includer = {resolver, thin_texts ? &job->preprocessed->inputs : NULL, thin_texts, .stack = {source}};
    Bytes text = text_of(&includer, source);
    shaderc_compile_options_t options = create_options(job, &includer);
    shaderc_compilation_result_t result =
        (job->preprocess_only ? shaderc_compile_into_preprocessed_text : shaderc_compile_into_spv)(
            compiler, text.data, text.size, shader_kind(job), source->path, "main", options);
    shaderc_compilation_status status = shaderc_result_get_compilation_status(result);
    KilnLocation whole_file = {.file = source->path};
    parse_compiler_messages(shaderc_result_get_error_message(result), source->path, &resolver->inputs, diagnostics);
    Bytes output = {0};
    if (status == shaderc_compilation_status_success) {
        output.size = shaderc_result_get_length(result);
        output.data = arena_copy(resolver->arena, shaderc_result_get_bytes(result), output.size);
    } else if (status == shaderc_compilation_status_invalid_stage && !diagnostics->error_count) {
        diagnose(diagnostics, KILN_SEVERITY_ERROR, whole_file,
                 "the stage is unknown: set it, name the file like 'sky.frag', or add '#pragma shader_stage(fragment)' "
                 "[unknown-stage]");
    } else if (!diagnostics->error_count) {
        diagnose(diagnostics, KILN_SEVERITY_ERROR, whole_file, "Kiln has a bug: shaderc failed with status %d",
                 (int)status);
    }
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    return output;
}

// Automatic bindings and locations count what unused functions name.
static bool may_be_thinned(const GlslJob *job) {
    const Preprocessed *scanned = job->preprocessed;
    const GlslOptions *options = job->options;
    return scanned && scanned->succeeded && !scanned->uncertain && scanned->tokens.count >= FEWEST_TOKENS_TO_THIN &&
           !job->preprocess_only && !options->auto_bind_uniforms && !options->auto_map_locations &&
           !options->auto_combined_samplers && !options->binding_bases.count;
}

static Hash settings_hash(const GlslJob *job) {
    uint32_t settings[] = {shader_kind(job), job->opengl,     job->vulkan_minor,      job->spirv_version,
                           job->invert_y,    job->debug_info, job->options->nan_clamp};
    return hash_bytes((Bytes){(const char *)settings, sizeof settings});
}

// A module with debug information lists every file, even one that adds no token.
static Hash module_key(Arena *arena, const GlslJob *job, Items items) {
    Buffer record = {.arena = arena};
    put_hash(&record, settings_hash(job));
    FOR_EACH(InputFile *, file, job->preprocessed->inputs.files)
        put_text(&record, (*file)->path);
    return staying_hash(arena, job->preprocessed, items, hash_bytes(buffer_bytes(&record)));
}

static void remember(GlslCompiler *compiler, Items items, Hash key, Bytes module) {
    Arena *memory = &compiler->memory;
    if (memory->size > MOST_REMEMBERED_BYTES || !compiler->passed.arena) {
        arena_reset(memory);
        compiler->passed = compiler->modules = (Map){.arena = memory};
    }
    FOR_EACH(const Item, item, items)
        if (item->name && item->stays)
            map_entry(&compiler->passed, (Bytes){(const char *)&item->identity, sizeof item->identity})->value =
                compiler;
    Bytes *copy = NEW(memory, Bytes);
    *copy = (Bytes){arena_copy(memory, module.data, module.size), module.size};
    map_entry(&compiler->modules, (Bytes){(const char *)&key, sizeof key})->value = copy;
}

// Whatever glslang has to say, it says of the whole source.
static Bytes compile_by_items(GlslCompiler *compiler, const GlslJob *job, Items items, IncludeResolver *resolver,
                              Diagnostics *diagnostics) {
    Arena *arena = resolver->arena;
    Hash key = module_key(arena, job, items);
    const Bytes *known = map_get(&compiler->modules, (Bytes){(const char *)&key, sizeof key});
    if (known) {
        resolver->inputs = job->preprocessed->inputs;
        return (Bytes){arena_copy(arena, known->data, known->size), known->size};
    }
    const Bytes *thin_texts = compiler->passed.count ? thin_files(arena, job->preprocessed, items) : NULL;
    Diagnostics unheard = {.arena = arena};
    uint32_t said_count = diagnostics->list.count;
    Bytes module = thin_texts ? run_shaderc(compiler->shaderc, job, thin_texts, resolver, &unheard) : (Bytes){0};
    if (!module.data || unheard.list.count)
        module = run_shaderc(compiler->shaderc, job, NULL, resolver, diagnostics);
    if (module.data && diagnostics->list.count == said_count &&
        resolver->inputs.files.count == job->preprocessed->inputs.files.count)
        remember(compiler, items, key, module);
    return module;
}

// glslang refuses such a source too, but for some stages it first prints every built-in function.
static bool lacks_version(const GlslJob *job) {
    const Preprocessed *scanned = job->preprocessed;
    return !job->options->version && !job->preprocess_only &&
           (scanned && scanned->sources ? !scanned->glsl_version : !strstr(job->source->text.data, "version"));
}

Bytes glsl_compile(GlslCompiler *compiler, const GlslJob *job, IncludeResolver *resolver, Diagnostics *diagnostics) {
    if (lacks_version(job)) {
        diagnose(
            diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){job->source->path, 1, 0, NULL},
            "GLSL must start with a line like '#version 450'; if this is HLSL, set its language [missing-version]");
        return (Bytes){0};
    }
    if (!compiler->shaderc)
        compiler->shaderc = shaderc_compiler_initialize();
    Items items = may_be_thinned(job)
                      ? find_items(resolver->arena, job->preprocessed, settings_hash(job), &compiler->passed)
                      : (Items){0};
    return items.count ? compile_by_items(compiler, job, items, resolver, diagnostics)
                       : run_shaderc(compiler->shaderc, job, NULL, resolver, diagnostics);
}

void glsl_compiler_end(GlslCompiler *compiler) {
    if (compiler->shaderc)
        shaderc_compiler_release(compiler->shaderc);
    arena_free(&compiler->memory);
}
