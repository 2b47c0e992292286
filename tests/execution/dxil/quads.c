// The dx.op calls across the four lanes of a quad. What needs a lane that is not active is undefined.
#include "operations.h"

bool uses_quad(uint32_t operation) {
    switch (operation) {
    case OP_DERIV_COARSE_X:
    case OP_DERIV_COARSE_Y:
    case OP_DERIV_FINE_X:
    case OP_DERIV_FINE_Y:
    case OP_QUAD_READ_LANE_AT:
    case OP_QUAD_OP:
    case OP_QUAD_VOTE:
    case OP_SAMPLE:
    case OP_SAMPLE_BIAS:
    case OP_SAMPLE_CMP:
    case OP_SAMPLE_CMP_BIAS:
    case OP_CALCULATE_LOD: return true;
    default: return false;
    }
}

static uint64_t quad_argument(Step *step, uint32_t corner, uint32_t index) {
    return lane_argument(step, active_lane(step, (step->thread->lane & ~3u) | (corner & 3)), index);
}

double quad_derivative(Step *step, uint32_t index, uint32_t axis, bool is_fine) {
    uint32_t across = 1u << axis, from = is_fine ? step->thread->lane & ~across : 0,
             width = argument_width(step, index);
    return real_from_bits(quad_argument(step, from | across, index), width) -
           real_from_bits(quad_argument(step, from, index), width);
}

static bool vote(Step *step) {
    bool needs_all = argument(step, 1);
    uint64_t count = 0;
    for (uint32_t corner = 0; corner < 4; corner++)
        count += quad_argument(step, corner, 0);
    return needs_all ? count == 4 : count > 0;
}

bool execute_quad_operation(Step *step) {
    uint32_t code = step->instruction->operation;
    switch (code) {
    case OP_DERIV_COARSE_X:
    case OP_DERIV_COARSE_Y:
    case OP_DERIV_FINE_X:
    case OP_DERIV_FINE_Y:
        set_real_result(step, quad_derivative(step, 0, (code - OP_DERIV_COARSE_X) % 2, code >= OP_DERIV_FINE_X));
        return true;
    case OP_QUAD_READ_LANE_AT: set_result(step, quad_argument(step, word_argument(step, 1), 0)); return true;
    case OP_QUAD_OP:
        set_result(step, quad_argument(step, step->thread->lane ^ (word_argument(step, 1) + 1), 0));
        return true;
    case OP_QUAD_VOTE: set_result(step, vote(step)); return true;
    default: return false;
    }
}
