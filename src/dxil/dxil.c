// The way from a module to a container.
#include "dxil/dxil.h"

#include "base/stages.h"

#include "dxil/library/library.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"
#include "ir/passes.h"
#include "reflect/reflect.h"

static const EntryPoint *requested_entry_point(const Module *module, const DxilOptions *options) {
    FOR_EACH(const EntryPoint, entry, module->entry_points)
        if (module->entry_points.count == 1 || (text_equal(entry->name, options->entry) &&
                                                (!options->stage || options->stage == stage_of_model(entry->model))))
            return entry;
    return NULL;
}

static bool is_library(const Module *module, const DxilOptions *options) {
    if (options->stage == KILN_STAGE_LIBRARY)
        return true;
    FOR_EACH(const EntryPoint, entry, module->entry_points)
        if (stage_of_model(entry->model) < KILN_STAGE_RAY_GENERATION)
            return false;
    return true;
}

static void choose_entry_point(Shader *shader) {
    shader->stage = KILN_STAGE_LIBRARY;
    if (is_library(shader->module, shader->options))
        return;
    const EntryPoint *entry = requested_entry_point(shader->module, shader->options);
    if (!entry) {
        dxil_error(shader, "the module has no entry point '%s' [dxil-entry-point-missing]", shader->options->entry);
    } else if (stage_of_model(entry->model) < KILN_STAGE_RAY_GENERATION) {
        shader->entry = entry;
        shader->stage = stage_of_model(entry->model);
    }
}

static bool has_16_bit_types(const Module *module) {
    FOR_EACH_INSTRUCTION(type, module->globals)
        if ((type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat) && type->operands[0] == 16)
            return true;
    return false;
}

// Each validator takes the containers of the earlier ones.
static uint32_t validator_for(const DxilOptions *options, uint32_t model) {
    uint32_t usual = MAX(model, (uint32_t)VALIDATOR_MINOR);
    return options->validator_minor ? MIN(options->validator_minor, usual) : usual;
}

static void translate_for_model(Shader *shader, const Module *module, const DxilOptions *options,
                                Diagnostics *diagnostics, uint32_t model) {
    Arena *arena = module->arena;
    bool is_native = options->native_16bit_types || (!options->is_from_hlsl && has_16_bit_types(module));
    *shader = (Shader){.dx = dx_create_module(arena, !is_native),
                       .module = module,
                       .options = options,
                       .diagnostics = diagnostics,
                       .notes = NEW_ARRAY(arena, TranslatedId, module->ids.count),
                       .current = NEW(arena, Instruction),
                       .model = model,
                       .validator = validator_for(options, model)};
    choose_entry_point(shader);
    if (!shader->entry) // a preview's validator would want tables in RDAT that no runtime reads yet
        shader->validator = MIN(shader->validator, (uint32_t)NEWEST_RELEASED_MINOR);
    if (is_native)
        need_model(shader, 2, "16-bit arithmetic");

    if (options->validator_minor && options->validator_minor < model)
        dxil_error(shader, "validator 1.%u does not know shader model 6.%u [validator-too-old]",
                   options->validator_minor, model);
    if (has_failed(shader))
        return;
    find_instruction_sets(shader);
    start_operations(shader);
    start_locals(shader);
    start_resources(shader);
    if (shader->entry)
        translate_stage(shader);
    else
        translate_library(shader);
}

static void finish_code(Shader *shader) {
    FOR_EACH(Routine *, routine, shader->routines)
        finish_routine(shader, *routine);
    dx_drop_unused(&shader->dx->variables);
    if (shader->library && !has_failed(shader))
        finish_library(shader);
    if (has_failed(shader))
        return;
    finish_resources(shader);
    if (shader->entry)
        finish_stage(shader);
    find_flags(shader);
}

// The passes compile every entry point that is left. Offsets are checked later, when the shader model is known.
static bool prepare_external_module(Module *module, const DxilOptions *options, Diagnostics *diagnostics) {
    const EntryPoint *entry = is_library(module, options) ? NULL : requested_entry_point(module, options);
    if (entry && stage_of_model(entry->model) < KILN_STAGE_RAY_GENERATION) {
        module->entry_points.items[0] = *entry;
        module->entry_points.count = 1;
    }
    uint32_t first = diagnostics->list.count;
    bool is_done = module_run_passes(
        module, (PassOptions){.is_external = true, .optimize = true, .for_dxil = true, .computed_offsets = true},
        diagnostics);
    for (KilnDiagnostic *item = diagnostics->list.items; first < diagnostics->list.count; first++)
        item[first].location.file = item[first].location.file ? item[first].location.file : options->path;
    if (is_done)
        locate_subpass_reads(module);
    return is_done;
}

Bytes dxil_from_module(Module *module, const DxilOptions *options, Diagnostics *diagnostics) {
    Shader shader;
    if (!options->is_from_hlsl && !prepare_external_module(module, options, diagnostics))
        return (Bytes){0};
    translate_for_model(&shader, module, options, diagnostics,
                        MIN(model_minor_or(options->shader_model, 0), (uint32_t)NEWEST_DXIL_MINOR));
    while (shader.needed_model > shader.model && !has_failed(&shader))
        translate_for_model(&shader, module, options, diagnostics, shader.needed_model);
    if (!has_failed(&shader))
        finish_code(&shader);
    if (has_failed(&shader))
        return (Bytes){0};
    add_metadata(&shader);
    return write_product(&shader);
}
