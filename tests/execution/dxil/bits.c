// The dx.op calls that compute with integers and their bits.
#include "operations.h"

#include <stdlib.h>

static uint64_t reversed(uint64_t bits, uint32_t width) {
    uint64_t result = 0;
    for (uint32_t i = 0; i < width; i++)
        result = result << 1 | (bits >> i & 1);
    return result;
}

// The highest bit is counted from the top.
static uint64_t first_bit(Step *step) {
    uint32_t code = step->instruction->operation, width = argument_width(step, 0);
    uint64_t bits = argument(step, 0);
    if (code == OP_FIRSTBIT_SHI && signed_argument(step, 0) < 0)
        bits ^= low_bits(width);
    return bits ? (uint64_t)__builtin_ctzll(code == OP_FIRSTBIT_LO ? bits : reversed(bits, width)) : UINT64_MAX;
}

static uint64_t extracted_field(Step *step, bool is_signed) {
    uint32_t width = argument_width(step, 2), offset = word_argument(step, 1) % width;
    uint32_t length = MIN(word_argument(step, 0) % width, width - offset);
    uint64_t field = argument(step, 2) >> offset & low_bits(length);
    return is_signed && length ? (uint64_t)sign_extended(field, length) : field;
}

static uint64_t inserted_field(Step *step) {
    uint32_t width = argument_width(step, 2), offset = word_argument(step, 1) % width;
    uint64_t mask = low_bits(word_argument(step, 0) % width) << offset;
    return (argument(step, 2) << offset & mask) | (argument(step, 3) & ~mask);
}

static int64_t byte_argument(Step *step, uint32_t index, uint32_t byte, bool is_signed) {
    uint64_t bits = argument(step, index) >> 8 * byte & 0xff;
    return is_signed ? sign_extended(bits, 8) : (int64_t)bits;
}

static uint64_t masked_differences(Step *step) {
    uint64_t sum = argument(step, 2);
    for (uint32_t i = 0; i < 4; i++) {
        int64_t reference = byte_argument(step, 0, i, false);
        sum += reference ? (uint64_t)llabs(reference - byte_argument(step, 1, i, false)) : 0;
    }
    return MIN(sum, UINT32_MAX);
}

static uint64_t packed_dot_product(Step *step, bool is_signed) {
    uint64_t sum = argument(step, 0);
    for (uint32_t i = 0; i < 4; i++)
        sum += (uint64_t)(byte_argument(step, 1, i, is_signed) * byte_argument(step, 2, i, is_signed));
    return sum;
}

static uint64_t packed(Step *step) {
    static const int64_t limits[][2] = {{INT64_MIN, INT64_MAX}, {0, UINT8_MAX}, {INT8_MIN, INT8_MAX}};
    const int64_t *limit = limits[argument(step, 0) % COUNT_OF(limits)];
    uint64_t word = 0;
    for (uint32_t i = 0; i < 4; i++)
        word |= (uint64_t)(MIN(MAX(signed_argument(step, 1 + i), limit[0]), limit[1]) & 0xff) << 8 * i;
    return word;
}

static uint64_t reduced(Step *step, AtomicOperator operator) {
    uint64_t bits = argument(step, 0);
    for (uint32_t i = 1; i < step->instruction->operands[0].count; i++)
        bits = apply_atomic_operator(operator, bits, argument(at_component(step, i), 0), argument_width(step, 0));
    return bits;
}

static bool compute_integer(Step *step, uint64_t *result) {
    uint32_t code = step->instruction->operation;
    switch (code) {
    case OP_BFREV: *result = reversed(argument(step, 0), argument_width(step, 0)); return true;
    case OP_COUNTBITS: *result = (uint64_t)__builtin_popcountll(argument(step, 0)); return true;
    case OP_FIRSTBIT_LO:
    case OP_FIRSTBIT_HI:
    case OP_FIRSTBIT_SHI: *result = first_bit(step); return true;
    case OP_IMAX: *result = (uint64_t)MAX(signed_argument(step, 0), signed_argument(step, 1)); return true;
    case OP_IMIN: *result = (uint64_t)MIN(signed_argument(step, 0), signed_argument(step, 1)); return true;
    case OP_UMAX: *result = MAX(argument(step, 0), argument(step, 1)); return true;
    case OP_UMIN: *result = MIN(argument(step, 0), argument(step, 1)); return true;
    case OP_IMAD:
    case OP_UMAD: *result = argument(step, 0) * argument(step, 1) + argument(step, 2); return true;
    case OP_MSAD: *result = masked_differences(step); return true;
    case OP_IBFE:
    case OP_UBFE: *result = extracted_field(step, code == OP_IBFE); return true;
    case OP_BFI: *result = inserted_field(step); return true;
    case OP_DOT4_ADD_I8_PACKED:
    case OP_DOT4_ADD_U8_PACKED: *result = packed_dot_product(step, code == OP_DOT4_ADD_I8_PACKED); return true;
    case OP_VECTOR_REDUCE_AND: *result = reduced(step, ATOMIC_AND); return true;
    case OP_VECTOR_REDUCE_OR: *result = reduced(step, ATOMIC_OR); return true;
    case OP_PACK4X8: *result = packed(step); return true;
    case OP_MAKE_DOUBLE: *result = argument(step, 0) | argument(step, 1) << 32; return true;
    default: return false;
    }
}

static void set_pair(Step *step, uint64_t first, uint64_t second) {
    set_member(step, 0, first);
    set_member(step, 1, second);
}

static void execute_with_two_results(Step *step) {
    uint64_t a = argument(step, 0), b = argument(step, 1);
    uint64_t signed_product = (uint64_t)(signed_argument(step, 0) * signed_argument(step, 1));
    switch (step->instruction->operation) {
    case OP_IMUL: set_pair(step, signed_product >> 32, signed_product); break;
    case OP_UMUL: set_pair(step, a * b >> 32, a * b); break;
    case OP_UDIV: set_pair(step, b ? a / b : UINT64_MAX, b ? a % b : UINT64_MAX); break;
    case OP_UADDC: set_pair(step, a + b, (a + b) >> 32); break;
    default: set_pair(step, a - b, a < b);
    }
}

bool execute_bit_operation(Step *step) {
    uint64_t result = 0;
    switch (step->instruction->operation) {
    case OP_IMUL:
    case OP_UMUL:
    case OP_UDIV:
    case OP_UADDC:
    case OP_USUBB: execute_with_two_results(step); return true;
    case OP_SPLIT_DOUBLE: set_pair(step, argument(step, 0), argument(step, 0) >> 32); return true;
    case OP_UNPACK4X8:
        for (uint32_t i = 0; i < 4; i++)
            set_member(step, i, (uint64_t)byte_argument(step, 1, i, argument(step, 0)));
        return true;
    default:
        if (!compute_integer(step, &result))
            return false;
        set_result(step, result);
        return true;
    }
}
