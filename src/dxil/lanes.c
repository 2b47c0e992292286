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
