// The indices of a mesh shader, and the call that must happen once in it, or in an amplification shader.
#include "dxil/stage/state.h"

bool holds_indices(const Stage *stage, Id variable) {
    const Decoration *built_in = own_decoration(stage, variable, NO_MEMBER, SpvDecorationBuiltIn);
    return built_in && built_in->values[0] >= SpvBuiltInPrimitivePointIndicesEXT &&
           built_in->values[0] <= SpvBuiltInPrimitiveTriangleIndicesEXT;
}

void store_indices(Stage *stage, Pointer pointer, LLVMValueRef value) {
    Ir *ir = stage->ir;
    uint32_t count = ir_part_count(LLVMTypeOf(value));
    if (pointer.depth > 1)
        dxil_error(stage->shader, "for Direct3D a primitive's indices must be written all at once [primitive-indices]");
    else if (!stage->properties.output_topology || count != stage->properties.output_topology + 1)
        dxil_error(stage->shader, "a primitive must be a line of two indices or a triangle of three, as the topology "
                                  "says [primitive-indices]");
    else
        dx_call(stage->shader, DX_EMIT_INDICES, NULL,
                VALUES(pointer.steps[0].index, ir_extract(ir, value, 0), ir_extract(ir, value, 1),
                       count > 2 ? ir_extract(ir, value, 2) : NULL));
}

// Vulkan's instruction ends the shader, and may stand in several places. They meet at the function's exit.
static LLVMValueRef end_with_dispatch(Stage *stage, const Instruction *instruction) {
    Ir *ir = stage->ir;
    LLVMTypeRef type = LLVMArrayType2(ir->i32, 3);
    LLVMValueRef counts[3];
    for (uint32_t i = 0; i < 3; i++)
        counts[i] = operand(stage->shader, instruction, i);
    if (!stage->group_counts)
        stage->group_counts = stage_local(stage, type);
    if (instruction->operand_count > 3)
        stage->dispatched = instruction->operands[3];
    LLVMBuildStore(ir->builder, ir_compose(ir, type, counts), stage->group_counts);
    return LLVMBuildRetVoid(ir->builder);
}

void dispatch_at_exit(Stage *stage) {
    Ir *ir = stage->ir;
    LLVMTypeRef type = LLVMArrayType2(ir->i32, 3);
    LLVMValueRef all = stage->group_counts ? LLVMBuildLoad2(ir->builder, type, stage->group_counts, "")
                                           : LLVMConstNull(type),
                 counts[3];
    for (uint32_t i = 0; i < 3; i++)
        counts[i] = ir_extract(ir, all, i);
    dispatch_mesh(stage, counts, stage->dispatched);
}

LLVMValueRef lift_mesh_instruction(Shader *shader, const Instruction *instruction) {
    Stage *stage = shader->stage_state;
    if (instruction->opcode == SpvOpEmitMeshTasksEXT)
        return end_with_dispatch(stage, instruction);
    if (instruction->opcode == SpvOpExtInst &&
        (instruction->operands[1] != DX_DISPATCH_MESH ||
         !text_equal(instruction_set_of(&shader->lifter, instruction), DIRECT3D_SET)))
        return NULL;
    stage->last_mesh_call = instruction;
    if (instruction->opcode == SpvOpSetMeshOutputsEXT)
        return dx_call(shader, DX_SET_MESH_OUTPUT_COUNTS, NULL,
                       VALUES(operand(shader, instruction, 0), operand(shader, instruction, 1)));
    LLVMValueRef counts[3];
    for (uint32_t i = 0; i < 3; i++)
        counts[i] = operand(shader, instruction, 2 + i);
    return dispatch_mesh(stage, counts, instruction->operands[5]);
}

// The call, if there is exactly one.
static LLVMValueRef only_call(Stage *stage, DxOperation operation, const char *name) {
    Values instructions = ir_instructions(stage->ir, stage->function);
    LLVMValueRef found = NULL;
    FOR_EACH(LLVMValueRef, instruction, instructions) {
        if (dx_operation_of(*instruction) != operation)
            continue;
        if (found)
            stage_error(stage, stage->last_mesh_call, "for Direct3D a shader can have only one call to %s [mesh-call]",
                        name);
        found = *instruction;
    }
    return found;
}

void check_mesh_calls(Stage *stage) {
    bool is_mesh = stage->kind == KILN_STAGE_MESH;
    if (!is_mesh && stage->kind != KILN_STAGE_TASK)
        return;
    const char *name = !is_mesh ? "DispatchMesh" : stage->is_from_hlsl ? "SetMeshOutputCounts" : "SetMeshOutputsEXT";
    Flow flow = flow_of(stage->ir->arena, stage->function);
    Values early = instructions_before(stage->ir->arena, &flow,
                                       only_call(stage, is_mesh ? DX_SET_MESH_OUTPUT_COUNTS : DX_DISPATCH_MESH, name));
    FOR_EACH(LLVMValueRef, instruction, early) {
        DxOperation operation = dx_operation_of(*instruction);
        if (is_mesh ? is_output_store(operation) || operation == DX_EMIT_INDICES
                    : LLVMIsAReturnInst(*instruction) != NULL)
            stage_error(stage, stage->last_mesh_call, "%s must be called on every path %s [mesh-call]", name,
                        is_mesh ? "that writes an output, and before it does" : "through the shader");
    }
}
