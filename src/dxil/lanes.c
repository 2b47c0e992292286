// Scalars and vectors alike, as lists of lanes.
#include "dxil/shader.h"

DxValue *from_lanes(DxValue *const *lanes, uint32_t count) {
    return count == 1 ? lanes[0] : dx_compose(dx_vector_type(lanes[0]->type, count), lanes);
}

static DxValue *is_index(DxModule *dx, DxValue *index, uint32_t number) {
    return dx_compare(dx, INT_EQ, index, dx_integer(index->type, number));
}

DxValue *choose_part(DxModule *dx, DxValue *whole, DxValue *index) {
    uint32_t count = dx_part_count(whole->type);
    if (dx_is_number(index) && index->bits < count)
        return dx_extract(dx, whole, (uint32_t)index->bits);
    DxValue *part = dx_extract(dx, whole, 0);
    for (uint32_t i = 1; i < count; i++) {
        DxValue *is_chosen = is_index(dx, index, i);
        part = dx_select(dx, is_chosen, dx_extract(dx, whole, i), part);
    }
    return part;
}

DxValue *replace_lane(const Shader *shader, DxValue *vector, DxValue *value, DxValue *index) {
    DxValue *lanes[MOST_LANES];
    uint32_t count = lane_count(vector->type);
    for (uint32_t i = 0; i < count; i++) {
        DxValue *is_chosen = is_index(shader->dx, index, i);
        lanes[i] = dx_select(shader->dx, is_chosen, value, lane_at(shader, vector, i));
    }
    return from_lanes(lanes, count);
}

DxValue *map_lanes(Shader *shader, const Instruction *instruction, uint32_t first, LaneFunction *function) {
    DxValue *lanes[MOST_LANES], *operands[MOST_LANE_OPERANDS] = {0};
    uint32_t count = lane_count(type_for(shader, instruction->type));
    for (uint32_t lane = 0; lane < count; lane++) {
        for (uint32_t i = 0; first + i < instruction->operand_count && i < MOST_LANE_OPERANDS; i++)
            operands[i] = lane_at(shader, operand(shader, instruction, first + i), lane);
        if (!(lanes[lane] = function(shader, instruction, operands)))
            return NULL;
    }
    return from_lanes(lanes, count);
}
