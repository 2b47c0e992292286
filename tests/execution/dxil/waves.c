// The dx.op calls across the lanes of a wave. Each lane works out its own result from the others' arguments.
#include "operations.h"

#include <math.h>

enum { MASK_WORDS = 4 };

typedef enum Reduction { SUM, PRODUCT, LEAST, GREATEST, AND, OR, XOR } Reduction;

// Which of the lanes take part.
typedef enum Scope { ALL_LANES, LANES_BEFORE, MASKED_LANES_BEFORE } Scope;

const Thread *active_lane(Step *step, uint32_t index) {
    FOR_EACH(Thread *, lane, step->wave->active) {
        if ((*lane)->lane == index)
            return *lane;
    }
    step->is_undefined = true;
    return step->thread;
}

static bool includes_helpers(const Step *step) {
    static const char name[] = "waveops-include-helper-lanes";
    LLVMValueRef function = LLVMGetBasicBlockParent(step->wave->block->value);
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, sizeof name - 1);
}

// Helper lanes form a wave of their own, so that their loops end.
static bool takes_part(Step *step, const Thread *lane, Scope scope) {
    if (lane->is_helper != step->thread->is_helper && !includes_helpers(step))
        return false;
    if (scope != ALL_LANES && lane->lane >= step->thread->lane)
        return false;
    return scope != MASKED_LANES_BEFORE || argument(step, 1 + lane->lane / 32) >> lane->lane % 32 & 1;
}

static const Thread *first_lane(Step *step) {
    Thread *const *lane = step->wave->active.items;
    while (!takes_part(step, *lane, ALL_LANES))
        lane++;
    return *lane;
}

static double combine_reals(Reduction reduction, double a, double b) {
    return reduction == SUM ? a + b : reduction == PRODUCT ? a * b : reduction == LEAST ? fmin(a, b) : fmax(a, b);
}

static uint64_t combine(Operand type, Reduction reduction, bool is_signed, uint64_t a, uint64_t b) {
    if (type.is_real)
        return bits_from_real(combine_reals(reduction, real_from_bits(a, type.width), real_from_bits(b, type.width)),
                              type.width);
    switch (reduction) {
    case SUM: return a + b;
    case PRODUCT: return a * b;
    case LEAST: return apply_atomic_operator(is_signed ? ATOMIC_SIGNED_MIN : ATOMIC_UNSIGNED_MIN, a, b, type.width);
    case GREATEST: return apply_atomic_operator(is_signed ? ATOMIC_SIGNED_MAX : ATOMIC_UNSIGNED_MAX, a, b, type.width);
    case AND: return a & b;
    case OR: return a | b;
    default: return a ^ b;
    }
}

static uint64_t identity(Operand type, Reduction reduction) {
    if (reduction == PRODUCT)
        return type.is_real ? bits_from_real(1, type.width) : 1;
    return reduction == AND ? UINT64_MAX : 0;
}

static void reduce(Step *step, Scope scope, Reduction reduction, bool is_signed) {
    Operand type = step->instruction->operands[0];
    uint64_t total = identity(type, reduction);
    bool is_first = true;
    FOR_EACH(Thread *, lane, step->wave->active) {
        if (!takes_part(step, *lane, scope))
            continue;
        uint64_t value = lane_argument(step, *lane, 0);
        total = is_first ? value : combine(type, reduction, is_signed, total, value);
        is_first = false;
    }
    set_result(step, total);
}

// The lanes whose argument has these bits.
static void find_lanes(Step *step, uint64_t wanted, uint32_t mask[MASK_WORDS]) {
    FOR_EACH(Thread *, lane, step->wave->active) {
        if (takes_part(step, *lane, ALL_LANES) && lane_argument(step, *lane, 0) == wanted)
            mask[(*lane)->lane / 32] |= 1u << (*lane)->lane % 32;
    }
}

static void set_mask(Step *step, uint64_t wanted) {
    uint32_t mask[MASK_WORDS] = {0};
    find_lanes(step, wanted, mask);
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        set_member(step, i, mask[i]);
}

static bool are_all_equal(Step *step) {
    Operand type = step->instruction->operands[0];
    bool are_equal = true;
    FOR_EACH(Thread *, lane, step->wave->active) {
        if (!takes_part(step, *lane, ALL_LANES))
            continue;
        uint64_t other = lane_argument(step, *lane, 0);
        are_equal &=
            type.is_real ? real_from_bits(other, type.width) == real_argument(step, 0) : other == argument(step, 0);
    }
    return are_equal;
}

bool execute_wave_operation(Step *step) {
    static const Reduction multi_prefix_reductions[] = {SUM, AND, OR, XOR, PRODUCT};
    switch (step->instruction->operation) {
    case OP_WAVE_IS_FIRST_LANE: set_result(step, first_lane(step) == step->thread); break;
    case OP_WAVE_GET_LANE_INDEX: set_result(step, step->thread->lane); break;
    case OP_WAVE_GET_LANE_COUNT: set_result(step, step->wave->size); break;
    case OP_IS_HELPER_LANE: set_result(step, step->thread->is_helper); break;
    case OP_WAVE_ANY_TRUE: reduce(step, ALL_LANES, OR, false); break;
    case OP_WAVE_ALL_TRUE: reduce(step, ALL_LANES, AND, false); break;
    case OP_WAVE_ACTIVE_ALL_EQUAL: set_result(step, are_all_equal(step)); break;
    case OP_WAVE_ACTIVE_BALLOT: set_mask(step, true); break;
    case OP_WAVE_MATCH: set_mask(step, argument(step, 0)); break;
    case OP_WAVE_READ_LANE_AT:
        set_result(step, lane_argument(step, active_lane(step, word_argument(step, 1)), 0));
        break;
    case OP_WAVE_READ_LANE_FIRST: set_result(step, lane_argument(step, first_lane(step), 0)); break;
    case OP_WAVE_ACTIVE_OP: reduce(step, ALL_LANES, (Reduction)argument(step, 1), !argument(step, 2)); break;
    case OP_WAVE_ACTIVE_BIT: reduce(step, ALL_LANES, (Reduction)(AND + argument(step, 1)), false); break;
    case OP_WAVE_PREFIX_OP: reduce(step, LANES_BEFORE, (Reduction)argument(step, 1), !argument(step, 2)); break;
    case OP_WAVE_ALL_BIT_COUNT: reduce(step, ALL_LANES, SUM, false); break;
    case OP_WAVE_PREFIX_BIT_COUNT: reduce(step, LANES_BEFORE, SUM, false); break;
    case OP_WAVE_MULTI_PREFIX_BIT_COUNT: reduce(step, MASKED_LANES_BEFORE, SUM, false); break;
    case OP_WAVE_MULTI_PREFIX_OP:
        reduce(step, MASKED_LANES_BEFORE,
               multi_prefix_reductions[argument(step, 5) % COUNT_OF(multi_prefix_reductions)], false);
        break;
    default: return false;
    }
    return true;
}
