// Scalars and vectors alike, as lists of lanes.
#include "dxil/shader.h"

uint32_t lane_count(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

LLVMValueRef lane_at(const Shader *shader, LLVMValueRef value, uint32_t index) {
    return value && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind ? ir_extract(shader->ir, value, index)
                                                                             : value;
}

LLVMValueRef from_lanes(const Shader *shader, const LLVMValueRef *lanes, uint32_t count) {
    return count == 1 ? lanes[0] : ir_compose(shader->ir, LLVMVectorType(LLVMTypeOf(lanes[0]), count), lanes);
}

static LLVMValueRef is_index(const Ir *ir, LLVMValueRef index, uint32_t number) {
    return LLVMBuildICmp(ir->builder, LLVMIntEQ, index, ir_integer(LLVMTypeOf(index), number), "");
}

LLVMValueRef choose_part(Ir *ir, LLVMValueRef whole, LLVMValueRef index) {
    uint32_t count = ir_part_count(LLVMTypeOf(whole));
    if (LLVMIsAConstantInt(index) && LLVMConstIntGetZExtValue(index) < count)
        return ir_extract(ir, whole, (uint32_t)LLVMConstIntGetZExtValue(index));
    LLVMValueRef part = ir_extract(ir, whole, 0);
    for (uint32_t i = 1; i < count; i++) {
        LLVMValueRef is_chosen = is_index(ir, index, i);
        part = LLVMBuildSelect(ir->builder, is_chosen, ir_extract(ir, whole, i), part, "");
    }
    return part;
}

LLVMValueRef replace_lane(const Shader *shader, LLVMValueRef vector, LLVMValueRef value, LLVMValueRef index) {
    LLVMValueRef lanes[MOST_LANES];
    uint32_t count = lane_count(LLVMTypeOf(vector));
    for (uint32_t i = 0; i < count; i++) {
        LLVMValueRef is_chosen = is_index(shader->ir, index, i);
        lanes[i] = LLVMBuildSelect(shader->ir->builder, is_chosen, value, lane_at(shader, vector, i), "");
    }
    return from_lanes(shader, lanes, count);
}

LLVMValueRef map_lanes(Shader *shader, const Instruction *instruction, uint32_t first, LaneFunction *function) {
    LLVMValueRef lanes[MOST_LANES], operands[MOST_LANE_OPERANDS] = {0};
    uint32_t count = lane_count(lift_type(&shader->lifter, instruction->type));
    for (uint32_t lane = 0; lane < count; lane++) {
        for (uint32_t i = 0; first + i < instruction->operand_count && i < MOST_LANE_OPERANDS; i++)
            operands[i] = lane_at(shader, operand(shader, instruction, first + i), lane);
        if (!(lanes[lane] = function(shader, instruction, operands)))
            return NULL;
    }
    return from_lanes(shader, lanes, count);
}
