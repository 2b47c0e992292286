// The indices of a mesh shader, and the call that must happen once in it, or in an amplification shader.
#include "dxil/stage/state.h"

bool holds_indices(const Stage *stage, Id variable) {
    const Decoration *built_in = own_decoration(stage, variable, NO_MEMBER, SpvDecorationBuiltIn);
    return built_in && built_in->values[0] >= SpvBuiltInPrimitivePointIndicesEXT &&
           built_in->values[0] <= SpvBuiltInPrimitiveTriangleIndicesEXT;
}

void store_indices(Stage *stage, Pointer pointer, DxValue *value) {
    DxModule *dx = stage->dx;
    uint32_t count = dx_part_count(value->type);
    if (pointer.depth > 1)
        dxil_error(stage->shader, "for Direct3D a primitive's indices must be written all at once [primitive-indices]");
    else if (!stage->properties.output_topology || count != stage->properties.output_topology + 1)
        dxil_error(stage->shader, "a primitive must be a line of two indices or a triangle of three, as the topology "
                                  "says [primitive-indices]");
    else
        dx_call(stage->shader, DX_EMIT_INDICES, NULL,
                LIST(pointer.steps[0].index, dx_extract(dx, value, 0), dx_extract(dx, value, 1),
                     count > 2 ? dx_extract(dx, value, 2) : NULL));
}

static DxValue *group_count_address(Stage *stage, uint32_t axis) {
    DxModule *dx = stage->dx;
    if (!stage->group_counts)
        stage->group_counts = dx_alloca(dx, dx_array_type(dx->i32, 3), IS_ZEROED);
    return dx_address(dx, LIST(stage->group_counts, dx_number(dx, 0), dx_number(dx, axis)), true);
}

// Vulkan's instruction ends the shader, and may stand in several places. They meet at the function's exit.
static DxValue *end_with_dispatch(Stage *stage, const Instruction *instruction) {
    for (uint32_t i = 0; i < 3; i++) {
        DxValue *count = operand(stage->shader, instruction, i);
        dx_store(stage->dx, count, group_count_address(stage, i));
    }
    if (instruction->operand_count > 3)
        stage->dispatched = instruction->operands[3];
    return return_with(stage->shader, NULL);
}

void dispatch_at_exit(Stage *stage) {
    DxValue *counts[3];
    for (uint32_t i = 0; i < 3; i++)
        counts[i] = dx_load(stage->dx, group_count_address(stage, i));
    dispatch_mesh(stage, counts, stage->dispatched);
}

DxValue *translate_mesh_instruction(Shader *shader, const Instruction *instruction) {
    Stage *stage = shader->stage_state;
    if (instruction->opcode == SpvOpEmitMeshTasksEXT)
        return end_with_dispatch(stage, instruction);
    if (instruction->opcode == SpvOpExtInst &&
        (instruction->operands[1] != DX_DISPATCH_MESH || !is_of_set(shader, instruction, SET_DIRECT3D)))
        return NULL;
    stage->last_mesh_call = instruction;
    if (instruction->opcode == SpvOpSetMeshOutputsEXT)
        return dx_call(shader, DX_SET_MESH_OUTPUT_COUNTS, NULL,
                       LIST(operand(shader, instruction, 0), operand(shader, instruction, 1)));
    DxValue *counts[3];
    for (uint32_t i = 0; i < 3; i++)
        counts[i] = operand(shader, instruction, 2 + i);
    return dispatch_mesh(stage, counts, instruction->operands[5]);
}

// The block of the last call of the operation, or NULL. More than one call is an error.
static const DxBlock *block_of_only_call(Stage *stage, DxOperation operation, const char *name) {
    const DxBlock *found = NULL;
    DX_EACH_INSTRUCTION(instruction, stage->function) {
        if (dx_operation_of(instruction) != operation)
            continue;
        if (found)
            stage_error(stage, stage->last_mesh_call, "for Direct3D a shader can have only one call to %s [mesh-call]",
                        name);
        found = instruction->block;
    }
    return found;
}

void check_mesh_calls(Stage *stage) {
    bool is_mesh = stage->kind == KILN_STAGE_MESH;
    if (!is_mesh && stage->kind != KILN_STAGE_TASK)
        return;
    const char *name = !is_mesh ? "DispatchMesh" : stage->is_from_hlsl ? "SetMeshOutputCounts" : "SetMeshOutputsEXT";
    const DxBlock *call = block_of_only_call(stage, is_mesh ? DX_SET_MESH_OUTPUT_COUNTS : DX_DISPATCH_MESH, name);
    DxBlocks early = blocks_before(stage->dx->arena, stage->function, call);
    FOR_EACH(DxBlock *, block, early) {
        DX_EACH_IN_BLOCK(instruction, *block) {
            DxOperation operation = dx_operation_of(instruction);
            if (is_mesh ? is_output_store(operation) || operation == DX_EMIT_INDICES : instruction->opcode == OP_RETURN)
                stage_error(stage, stage->last_mesh_call, "%s must be called on every path %s [mesh-call]", name,
                            is_mesh ? "that writes an output, and before it does" : "through the shader");
        }
    }
}
