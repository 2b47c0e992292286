// The way from a module to a container.
#include "dxil/dxil.h"

#include "base/stages.h"
#include "dxil/bitcode/bitcode.h"
#include "dxil/library/library.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"
#include "reflect/reflect.h"

#include <assert.h>

static const EntryPoint *requested_entry_point(const Module *module, const LlvmRequest *request) {
    FOR_EACH(const EntryPoint, entry, module->entry_points)
        if (module->entry_points.count == 1 || (text_equal(entry->name, request->entry) &&
                                                (!request->stage || request->stage == stage_of_model(entry->model))))
            return entry;
    return NULL;
}

static bool has_only_ray_stages(const Module *module) {
    FOR_EACH(const EntryPoint, entry, module->entry_points)
        if (stage_of_model(entry->model) < KILN_STAGE_RAY_GENERATION)
            return false;
    return true;
}

static void choose_entry_point(Shader *shader) {
    shader->stage = KILN_STAGE_LIBRARY;
    if (shader->request->stage == KILN_STAGE_LIBRARY || has_only_ray_stages(shader->module))
        return;
    const EntryPoint *entry = requested_entry_point(shader->module, shader->request);
    if (!entry) {
        dxil_error(shader, "the module has no entry point '%s' [dxil-entry-point-missing]", shader->request->entry);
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

static void start_module(Shader *shader) {
    Ir *ir = shader->ir;
    ir->module = LLVMModuleCreateWithNameInContext("", ir->context);
    LLVMSetTarget(ir->module, "dxil-ms-dx");
    LLVMSetDataLayout(ir->module,
                      shader->has_min_precision
                          ? "e-m:e-p:32:32-i1:32-i8:8-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
                          : "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64");
}

// Each validator takes the containers of the earlier ones.
static uint32_t validator_for(const LlvmRequest *request, uint32_t model) {
    uint32_t usual = MAX(model, (uint32_t)VALIDATOR_MINOR);
    return request->validator_minor ? MIN(request->validator_minor, usual) : usual;
}

static void lift_for_model(Shader *shader, Ir *ir, const Module *module, const LlvmRequest *request, uint32_t model) {
    bool is_native = request->native_16bit_types || (!request->is_from_hlsl && has_16_bit_types(module));
    *shader = (Shader){.lifter = lifter_for_dialect(ir, module, lift_for_dxil),
                       .ir = ir,
                       .module = module,
                       .request = request,
                       .model = model,
                       .validator = validator_for(request, model),
                       .has_min_precision = !is_native};
    start_module(shader);
    choose_entry_point(shader);
    if (!shader->entry) // a preview's validator would want tables in RDAT that no runtime reads yet
        shader->validator = MIN(shader->validator, (uint32_t)NEWEST_RELEASED_MINOR);
    if (is_native)
        need_model(shader, 2, "16-bit arithmetic");

    if (request->validator_minor && request->validator_minor < model)
        dxil_error(shader, "validator 1.%u does not know shader model 6.%u [validator-too-old]",
                   request->validator_minor, model);
    if (ir->diagnostics->error_count)
        return;
    start_lines(shader);
    start_operations(shader);
    start_locals(shader);
    start_resources(shader);
    if (shader->entry)
        lift_stage(shader);
    else
        lift_library(shader);
}

static void finish_code(Shader *shader) {
    optimize_shader(shader);
    if (!has_failed(shader))
        finish_library(shader);
    if (!ir_verify(shader->ir, "Kiln has a bug: the lowered IR is not valid"))
        return;
    finish_resources(shader);
    if (shader->entry)
        finish_stage(shader);
    finish_operations(shader);
    find_flags(shader);
}

// Lines slow every pass, so the code is given them only once it is known to have an error.
static void report_with_lines(const Shader *failed, Diagnostics before) {
    Shader shader;
    LlvmRequest request = *failed->request;
    request.keeps_lines = true;
    *failed->ir->diagnostics = before;
    lift_for_model(&shader, failed->ir, failed->module, &request, failed->model);
    finish_code(&shader);
    assert(has_failed(&shader));
}

Bytes dxil_from_module(Ir *ir, Module *module, const LlvmRequest *request) {
    Shader shader;
    Diagnostics before = *ir->diagnostics;
    LLVMContextSetDiscardValueNames(ir->context, true);
    locate_subpass_reads(module);
    lift_for_model(&shader, ir, module, request,
                   MIN(model_minor_or(request->shader_model, 0), (uint32_t)NEWEST_DXIL_MINOR));
    while (shader.needed_model > shader.model && !has_failed(&shader))
        lift_for_model(&shader, ir, module, request, shader.needed_model);
    if (has_failed(&shader))
        return (Bytes){0};
    finish_code(&shader);
    if (has_failed(&shader) && !request->keeps_lines)
        report_with_lines(&shader, before);
    if (has_failed(&shader))
        return (Bytes){0};
    add_metadata(&shader);
    return write_product(&shader);
}

Bytes dxil_from_ir(Ir *ir, const LlvmRequest *request) {
    if (request->product == LLVM_DXIL_BITCODE)
        return write_bitcode(ir);
    ir_fail(ir, KILN_SEVERITY_UNSUPPORTED,
            "a container from IR for the dxil triple, which --emit dxil-bitcode writes as it is; IR for "
            "spirv-unknown-vulkan gives a container [dxil-triple-container]");
    return (Bytes){0};
}
