// The steps from tokens to a finished module.
#include "hlsl/hlsl.h"

#include "hlsl/check/check.h"
#include "hlsl/direct3d/direct3d.h"
#include "hlsl/lower/debug_info.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/source_scopes.h"
#include "hlsl/lower/variables.h"
#include "hlsl/stage/entry.h"
#include "hlsl/vulkan/vulkan.h"
#include "ir/passes.h"
#include "spirv/vulkan_repairs.h"

static bool has_nv_meshes(const Lowerer *lowerer) {
    return uses_nv_meshes(lowerer) && has_model(lowerer->module, SpvExecutionModelTaskEXT, SpvExecutionModelMeshEXT);
}

static void lower_program(Lowerer *lowerer) {
    Id initializer = module_new_id(lowerer->module);
    Location file = lowerer->location;
    debug_start(lowerer);
    start_source_scopes(lowerer);
    check_portability(lowerer);
    lowerer->location = file;
    FOR_EACH(Variable *, variable, lowerer->program->globals) {
        if (lowerer->options->preserve_bindings && takes_binding(*variable))
            declare_resource(lowerer, *variable);
    }
    FOR_EACH(const Attribute *, list, lowerer->program->requirements)
        apply_requirements(lowerer, *list);
    use_statics_with_effects(lowerer);
    lower_entry_points(lowerer, initializer);
    lower_called_functions(lowerer);
    enter_source_function(lowerer, NULL, false);
    lower_initializers_caller(lowerer, initializer);
    add_requested_modes(lowerer);
    if (has_nv_meshes(lowerer))
        use_nv_mesh_built_ins(lowerer);
}

// Interpolation forces optimisation: only then is an interpolated input traced through the copies of its array.
static bool run_passes(const Lowerer *lowerer) {
    const HlslOptions *options = lowerer->options;
    PassOptions passes = {.optimize = lowerer->program->job->optimize || lowerer->has_interpolation,
                          .preserve_bindings = options->preserve_bindings,
                          .computed_offsets =
                              options->target->has_computed_offsets && options->shader_model >= SHADER_MODEL_6(7),
                          .keeps_undefined_values = options->target->becomes_dxil,
                          .for_dxil = options->target->becomes_dxil,
                          .needs_known_resources = options->target->becomes_dxil && !options->beyond_dxc &&
                                                   options->shader_model != SHADER_MODEL_6(LINKER_MODEL_MINOR),
                          .has_inline_instructions = lowerer->has_inline_instructions};
    return module_run_passes(lowerer->module, passes, lowerer->program->diagnostics);
}

static void embed_sources(const Lowerer *lowerer) {
    FOR_EACH(SourceFile, file, lowerer->module->files) {
        if (lowerer->program->job->embed_source && !lowerer->debug)
            file->text = source_map_text(lowerer->program->sources, file->path);
    }
}

static bool finish_for_vulkan(Lowerer *lowerer) {
    Module *module = lowerer->module;
    bool has_leftovers = resolve_images(lowerer);
    if (lowerer->has_interpolation)
        resolve_interpolation(lowerer);
    if ((has_leftovers || lowerer->has_interpolation) && !run_passes(lowerer))
        return false;
    assign_bindings(lowerer);
    FOR_EACH(const EntryPoint, entry, module->entry_points) {
        if (entry->model == SpvExecutionModelFragment)
            finish_fragment_stage(lowerer, entry);
    }
    require_capabilities(lowerer);
    repair_for_vulkan(module);
    if (has_nv_meshes(lowerer))
        use_nv_mesh_models(module);
    debug_finish(lowerer);
    embed_sources(lowerer);
    return true;
}

static bool finish_for_direct3d(Lowerer *lowerer) {
    if (lowerer->has_interpolation) {
        resolve_interpolation(lowerer);
        if (!run_passes(lowerer))
            return false;
    }
    check_unrolled_loops(lowerer);
    assign_registers(lowerer, lowerer->program->binding_table);
    return true;
}

static bool translate(Lowerer *lowerer) {
    jmp_buf recovery;
    lowerer->recovery = &recovery;
    if (setjmp(recovery))
        return false;
    lower_program(lowerer);
    return run_passes(lowerer) && (lowerer->target->becomes_dxil ? finish_for_direct3d : finish_for_vulkan)(lowerer);
}

Program *hlsl_check(Arena *arena, const HlslJob *job, const Preprocessed *source, Diagnostics *diagnostics) {
    Program *program = NEW(arena, Program);
    *program = (Program){.arena = arena,
                         .job = job,
                         .options = job->options,
                         .sources = source->sources,
                         .binding_table = &source->binding_table,
                         .diagnostics = diagnostics,
                         .records_mentions = job->records_mentions};
    program->is_sound = check_program(program, source);
    return program;
}

Module *hlsl_compile(Arena *arena, const HlslJob *job, const Preprocessed *source, Diagnostics *diagnostics) {
    uint32_t earlier_errors = diagnostics->error_count;
    Program *program = hlsl_check(arena, job, source, diagnostics);
    if (!program->is_sound)
        return NULL;
    Module *module = module_create(arena, MAX(job->spirv_version, job->options->target->least_spirv_version));
    module->source_language = SpvSourceLanguageHLSL;
    module->source_version = 600 + 10 * model_minor_or(job->options->shader_model, NEWEST_MODEL_MINOR);
    Lowerer lowerer = {.program = program,
                       .options = job->options,
                       .target = job->options->target,
                       .arena = arena,
                       .types = program->types,
                       .module = module,
                       .stage = job->stage,
                       .variables = NEW_ARRAY(arena, LoweredVariable, program->variable_count),
                       .versions = NEW_ARRAY(arena, LoweredFunction *, program->function_count),
                       .shared.arena = arena,
                       .location = source->end};
    return translate(&lowerer) && diagnostics->error_count == earlier_errors ? module : NULL;
}
