#include "dxil/shader.h"

#include "base/stages.h"

#include <stdlib.h>

// From 6.6 on handles are made in another way. A device that takes a later model takes this one too.
enum { HIGHEST_MODEL_MINOR = 5 };

static bool find_entry_point(Shader *shader, const char *name) {
    Ir *ir = shader->ir;
    FOR_EACH_FUNCTION(function, ir)
        if (stage_of_function(ir, function) && (!shader->entry || text_equal(ir_name(function), name)))
            shader->entry = function;
    KilnStage stage = shader->entry ? stage_of_function(ir, shader->entry) : KILN_STAGE_LIBRARY;
    if (stage != KILN_STAGE_COMPUTE) {
        ir_fail(ir, KILN_SEVERITY_UNSUPPORTED, "DXIL for the %s stage", stage_names(stage)->name);
        return false;
    }
    FOR_EACH_FUNCTION(function, ir)
        if (function != shader->entry)
            ir_remove_text_attribute(function, "hlsl.shader");
    char *sizes = (char *)ir_text_attribute(ir, shader->entry, "hlsl.numthreads");
    for (int axis = 0; axis < 3; axis++)
        shader->threads[axis] = (uint32_t)strtoul(sizes + (axis > 0), &sizes, 10);
    if (shader->threads[2] > 64 || (double)shader->threads[0] * shader->threads[1] * shader->threads[2] > 1024)
        ir_fail(ir, KILN_SEVERITY_ERROR, "in Direct3D a group has at most 1024 threads, and at most 64 along z");
    return !ir->diagnostics->error_count;
}

Bytes dxil_from_ir(Ir *ir, const LlvmRequest *request) {
    Shader shader = {.ir = ir, .model_minor = MIN(MAX(request->shader_model, 60u) - 60, (uint32_t)HIGHEST_MODEL_MINOR)};
    if (!find_entry_point(&shader, request->entry))
        return (Bytes){0};
    ir_mark_for_inlining(ir);
    ir_run_passes(ir, "always-inline,function(sroa,early-cse,adce)");
    lower_buffers(&shader);
    lower_operations(ir);
    if (!ir_verify(ir, "Kiln has a bug: the lowered IR is not valid"))
        return (Bytes){0};
    ir_run_passes(ir, "scalarizer,early-cse<memssa>,simplifycfg,adce");
    add_metadata(&shader);
    LLVMSetTarget(ir->module, "dxil-ms-dx");
    LLVMSetDataLayout(ir->module, "e-m:e-p:32:32-i1:32-i8:8-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64");
    ir_remove_text_attribute(shader.entry, "hlsl.shader");
    ir_remove_text_attribute(shader.entry, "hlsl.numthreads");
    Bytes bitcode = write_bitcode(ir);
    if (ir->diagnostics->error_count)
        return (Bytes){0};
    return request->product == LLVM_DXIL_BITCODE ? bitcode : write_container(&shader, bitcode);
}
