// What group shared memory has beyond other variables: a first value that the threads must store, and a limit.
#include "dxil/shader.h"

#include "ir/direct3d/stage.h"

enum { MOST_SHARED_BYTES = 32768, MOST_IN_MESH_SHADERS = 28672 };

void start_shared_slice(Shader *shader, const Instruction *variable, DxValue *slice) {
    slice->global->initializer = dx_undefined(slice->type->element);
    if (variable->operand_count > 1) // Vulkan allows only zero
        ARRAY_PUSH(shader->dx->arena, shader->cleared_slices, slice);
    if (!decoration_of(shader, pointee_of(shader, variable->result), SpvDecorationBlock))
        return;
    if (shader->shared_block && shader->shared_block != variable)
        dxil_lacks(shader, "shared blocks that lie in the same memory");
    shader->shared_block = variable;
}

// Threads that would pass the end all clear the last element.
static void clear_slice(Shader *shader, DxValue *slice, DxValue *thread, uint32_t thread_count) {
    DxModule *dx = shader->dx;
    DxType *type = slice->type->element;
    uint32_t length = MIN(dx_part_count(type), (uint32_t)MOST_SHARED_BYTES);
    if (!length)
        dx_store(dx, dx_zero(type), slice);
    for (uint64_t first = 0; first < length; first += thread_count) {
        DxValue *index = dx_binary(dx, OP_ADD, thread, dx_number(dx, (uint32_t)first));
        if (first + thread_count > length)
            index = dx_call(shader, DX_UMIN, dx->i32, LIST(index, dx_number(dx, length - 1)));
        dx_store(dx, dx_zero(type->element), dx_address(dx, LIST(slice, dx_number(dx, 0), index), false));
    }
}

void clear_shared_memory(Shader *shader, uint32_t thread_count) {
    DxModule *dx = shader->dx;
    DxValue *function = shader->routine->function, *thread = NULL;
    dx_move_to_entry(dx);
    if (shader->cleared_slices.count)
        dx_find_used_globals(function);
    FOR_EACH(DxValue *, slice, shader->cleared_slices) {
        if ((*slice)->global->user != function)
            continue;
        thread = thread ? thread : dx_call(shader, DX_FLATTENED_THREAD_ID_IN_GROUP, dx->i32, NULL, 0);
        clear_slice(shader, *slice, thread, thread_count);
    }
    if (thread)
        dx_call(shader, DX_BARRIER, NULL, LIST(dx_number(dx, BARRIER_WAITS | BARRIER_SHARED_MEMORY)));
}

uint64_t shared_memory_size(const DxModule *dx, const DxValue *function) {
    uint64_t size = 0;
    FOR_EACH(DxValue *const, variable, dx->variables)
        if ((*variable)->type->space == GROUP_MEMORY && (*variable)->global->user == function)
            size += dx_extent((*variable)->type->element).size;
    return size;
}

void check_shared_memory(Shader *shader, const Routine *routine) {
    if (routine->stage == KILN_STAGE_LIBRARY)
        return;
    const uint32_t *limit = module_find_mode(shader->module, routine->source->header->result, DIRECT3D_SHARED_LIMIT);
    uint64_t size = shared_memory_size(shader->dx, routine->function), most = limit ? *limit
                                                                              : routine->stage == KILN_STAGE_MESH
                                                                                  ? MOST_IN_MESH_SHADERS
                                                                                  : MOST_SHARED_BYTES;
    shader->current = routine->source->header;
    if (size && !stage_has_groups(routine->stage))
        dxil_error(shader,
                   "only compute, mesh and amplification shaders have group shared memory [shared-memory-stage]");
    if (size > most)
        dxil_error(shader, "the group shared variables take %llu bytes, and the limit is %llu [shared-memory-size]",
                   (unsigned long long)size, (unsigned long long)most);
}
