// What group shared memory has beyond other variables: a first value that the threads must store, and a limit.
#include "dxil/shader.h"

#define CLEARED "kiln.cleared"

#include "spirv/direct3d_stage.h"

enum { MOST_SHARED_BYTES = 32768, MOST_IN_MESH_SHADERS = 28672 };

void start_shared_slice(Shader *shader, const Instruction *variable, LLVMValueRef slice) {
    LLVMSetInitializer(slice, LLVMGetUndef(LLVMGlobalGetValueType(slice)));
    if (variable->operand_count > 1) // Vulkan allows only zero
        ir_attach(shader->ir, slice, CLEARED, ir_node(shader->ir, NULL, 0));
    if (!decoration_of(&shader->lifter, pointee_of(shader, variable->result), SpvDecorationBlock))
        return;
    if (shader->shared_block && shader->shared_block != variable)
        dxil_lacks(shader, "shared blocks that lie in the same memory");
    shader->shared_block = variable;
}

// Threads that would pass the end all clear the last element.
static void clear_slice(Shader *shader, LLVMValueRef slice, LLVMValueRef thread, uint32_t thread_count) {
    Ir *ir = shader->ir;
    LLVMTypeRef type = LLVMGlobalGetValueType(slice);
    uint32_t length = MIN(ir_part_count(type), (uint32_t)MOST_SHARED_BYTES);
    if (!length)
        LLVMBuildStore(ir->builder, LLVMConstNull(type), slice);
    for (uint64_t first = 0; first < length; first += thread_count) {
        LLVMValueRef index = LLVMBuildAdd(ir->builder, thread, ir_number(ir, (uint32_t)first), "");
        if (first + thread_count > length)
            index = dx_call(shader, DX_UMIN, ir->i32, VALUES(index, ir_number(ir, length - 1)));
        LLVMBuildStore(ir->builder, LLVMConstNull(LLVMGetElementType(type)),
                       LLVMBuildGEP2(ir->builder, type, slice, VALUES(ir_number(ir, 0), index), ""));
    }
}

void clear_shared_memory(Shader *shader, uint32_t thread_count) {
    Ir *ir = shader->ir;
    LLVMValueRef function = shader->routine->function, thread = NULL;
    LLVMPositionBuilderBefore(ir->builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)));
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global; global = LLVMGetNextGlobal(global)) {
        if (!ir_attached(ir, global, CLEARED) || !ir_is_used_in(global, function))
            continue;
        thread = thread ? thread : dx_call(shader, DX_FLATTENED_THREAD_ID_IN_GROUP, ir->i32, NULL, 0);
        clear_slice(shader, global, thread, thread_count);
    }
    if (thread)
        dx_call(shader, DX_BARRIER, NULL, VALUES(ir_number(ir, BARRIER_WAITS | BARRIER_SHARED_MEMORY)));
}

uint64_t shared_memory_size(const Ir *ir, LLVMValueRef function) {
    uint64_t size = 0;
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global; global = LLVMGetNextGlobal(global))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_WORKGROUP && ir_is_used_in(global, function))
            size += LLVMABISizeOfType(LLVMGetModuleDataLayout(ir->module), LLVMGlobalGetValueType(global));
    return size;
}

void check_shared_memory(Shader *shader, const Routine *routine) {
    if (routine->stage == KILN_STAGE_LIBRARY)
        return;
    const uint32_t *limit = module_find_mode(shader->module, routine->source->header->result, DIRECT3D_SHARED_LIMIT);
    uint64_t size = shared_memory_size(shader->ir, routine->function), most = limit ? *limit
                                                                              : routine->stage == KILN_STAGE_MESH
                                                                                  ? MOST_IN_MESH_SHADERS
                                                                                  : MOST_SHARED_BYTES;
    shader->lifter.current = routine->source->header;
    if (size && !stage_has_groups(routine->stage))
        dxil_error(shader,
                   "only compute, mesh and amplification shaders have group shared memory [shared-memory-stage]");
    if (size > most)
        dxil_error(shader, "the group shared variables take %llu bytes, and the limit is %llu [shared-memory-size]",
                   (unsigned long long)size, (unsigned long long)most);
}
