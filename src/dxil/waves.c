// Subgroup instructions and built-ins, as wave operations.
#include "dxil/shader.h"

enum { MASK_WORDS = 4, WORD_BITS = 32 };
enum { WAVE_SUM, WAVE_PRODUCT, WAVE_MIN, WAVE_MAX };
enum { WAVE_AND, WAVE_OR, WAVE_XOR };

static DxValue *own_lane(Shader *shader) {
    return dx_call(shader, DX_WAVE_GET_LANE_INDEX, NULL, NULL, 0);
}

static DxValue *wave_size(Shader *shader) {
    return dx_call(shader, DX_WAVE_GET_LANE_COUNT, NULL, NULL, 0);
}

static DxValue *mask_from_words(const Shader *shader, DxValue *words) {
    DxValue *lanes[MASK_WORDS];
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        lanes[i] = dx_extract(shader->dx, words, i);
    return from_lanes(lanes, MASK_WORDS);
}

static DxValue *mask_below(const Shader *shader, DxValue *lane) {
    DxModule *dx = shader->dx;
    DxValue *words[MASK_WORDS], *all = dx_all_ones(dx->i32);
    DxValue *bit = dx_binary(dx, OP_AND, lane, dx_number(dx, WORD_BITS - 1));
    DxValue *partial = dx_not(dx, dx_binary(dx, OP_SHL, all, bit));
    for (uint32_t i = 0; i < MASK_WORDS; i++) {
        DxValue *is_past = dx_compare(dx, INT_UGE, lane, dx_number(dx, (i + 1) * WORD_BITS));
        DxValue *is_before = dx_compare(dx, INT_ULT, lane, dx_number(dx, i * WORD_BITS));
        words[i] = dx_select(dx, is_past, all, dx_select(dx, is_before, dx_number(dx, 0), partial));
    }
    return from_lanes(words, MASK_WORDS);
}

static DxValue *mask_up_to_own_lane(Shader *shader, bool includes_it) {
    return mask_below(shader, dx_binary(shader->dx, OP_ADD, own_lane(shader), dx_number(shader->dx, includes_it)));
}

static DxValue *built_in_value(Shader *shader, SpvBuiltIn built_in) {
    DxValue *all;
    switch (built_in) {
    case SpvBuiltInHelperInvocation: return is_helper_lane(shader);
    case SpvBuiltInSubgroupSize: return wave_size(shader);
    case SpvBuiltInSubgroupLocalInvocationId: return own_lane(shader);
    case SpvBuiltInSubgroupLtMask:
    case SpvBuiltInSubgroupLeMask: return mask_up_to_own_lane(shader, built_in == SpvBuiltInSubgroupLeMask);
    case SpvBuiltInSubgroupEqMask: all = mask_up_to_own_lane(shader, true); break;
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask: all = mask_below(shader, wave_size(shader)); break;
    default: return NULL;
    }
    return dx_binary(shader->dx, OP_XOR, all, mask_up_to_own_lane(shader, built_in == SpvBuiltInSubgroupGtMask));
}

DxValue *load_wave_built_in(Shader *shader, Pointer pointer) {
    const Decoration *built_in = decoration_of(shader, pointer.root->result, SpvDecorationBuiltIn);
    DxValue *value = built_in ? built_in_value(shader, built_in->values[0]) : NULL;
    return value && pointer.depth ? choose_part(shader->dx, value, pointer.steps[0].index) : value;
}

// The first argument is the value, and the result has its type. Some operations take a bool only as a word.
static DxValue *across_lanes(Shader *shader, DxOperation operation, DxValue **arguments, uint32_t count) {
    DxModule *dx = shader->dx;
    DxType *type = arguments[0]->type;
    if (dx_scalar_type(type) != dx->i1 || dx_has_overload(operation, dx_scalar_type(type)))
        return dx_call_lanes(shader, operation, type, arguments, count);
    DxType *words = lane_count(type) > 1 ? dx_vector_type(dx->i32, lane_count(type)) : dx->i32;
    arguments[0] = dx_cast(dx, OP_ZEXT, arguments[0], words);
    return dx_is_nonzero(dx, dx_call_lanes(shader, operation, words, arguments, count));
}

typedef struct Reduction {
    DxOpcode opcode; // 0 for minimum and maximum
    uint8_t kind;
    bool is_bitwise, is_unsigned;
} Reduction;

#define AT(name) [SpvOpGroupNonUniform##name - SpvOpGroupNonUniformIAdd]
// clang-format off
static const Reduction reductions[] = {
    AT(IAdd) = {.opcode = OP_ADD, .kind = WAVE_SUM},
    AT(FAdd) = {.opcode = OP_FADD, .kind = WAVE_SUM},
    AT(IMul) = {.opcode = OP_MUL, .kind = WAVE_PRODUCT},
    AT(FMul) = {.opcode = OP_FMUL, .kind = WAVE_PRODUCT},
    AT(SMin) = {.kind = WAVE_MIN},
    AT(UMin) = {.kind = WAVE_MIN, .is_unsigned = true},
    AT(FMin) = {.kind = WAVE_MIN},
    AT(SMax) = {.kind = WAVE_MAX},
    AT(UMax) = {.kind = WAVE_MAX, .is_unsigned = true},
    AT(FMax) = {.kind = WAVE_MAX},
    AT(BitwiseAnd) = {.opcode = OP_AND, .kind = WAVE_AND, .is_bitwise = true},
    AT(BitwiseOr) = {.opcode = OP_OR, .kind = WAVE_OR, .is_bitwise = true},
    AT(BitwiseXor) = {.opcode = OP_XOR, .kind = WAVE_XOR, .is_bitwise = true},
    AT(LogicalAnd) = {.opcode = OP_AND, .kind = WAVE_AND, .is_bitwise = true},
    AT(LogicalOr) = {.opcode = OP_OR, .kind = WAVE_OR, .is_bitwise = true},
    AT(LogicalXor) = {.opcode = OP_XOR, .kind = WAVE_XOR, .is_bitwise = true},
};
// clang-format on
#undef AT

static DxValue *scan_within(Shader *shader, Reduction reduction, DxValue *value, DxValue *mask) {
    enum { PREFIX_SUM, PREFIX_AND, PREFIX_PRODUCT = 4 };
    uint32_t kind = reduction.is_bitwise         ? PREFIX_AND + reduction.kind
                    : reduction.kind == WAVE_SUM ? PREFIX_SUM
                                                 : PREFIX_PRODUCT;
    DxValue *arguments[] = {value, NULL, NULL, NULL, NULL, dx_number(shader->dx, kind), dx_number(shader->dx, 0)};
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        arguments[1 + i] = mask ? lane_at(shader, mask, i) : dx_all_ones(shader->dx->i32);
    return across_lanes(shader, DX_WAVE_MULTI_PREFIX_OP, arguments, COUNT_OF(arguments));
}

static DxValue *translate_reduction(Shader *shader, const Instruction *instruction) {
    DxModule *dx = shader->dx;
    Reduction reduction = reductions[instruction->opcode - SpvOpGroupNonUniformIAdd];
    SpvGroupOperation group = instruction->operands[1];
    DxValue *value = operand(shader, instruction, 2);
    DxValue *arguments[] = {value, dx_number(dx, reduction.kind), dx_number(dx, reduction.is_unsigned)};
    if (group == SpvGroupOperationReduce)
        return across_lanes(shader, reduction.is_bitwise ? DX_WAVE_ACTIVE_BIT : DX_WAVE_ACTIVE_OP, arguments,
                            3 - reduction.is_bitwise);
    if (group == SpvGroupOperationClusteredReduce || group == SpvGroupOperationPartitionedReduceNV)
        return dxil_lacks(shader, "reductions over a part of a wave");
    if (!reduction.opcode)
        return dxil_lacks(shader, "scans for the least or the greatest value");
    bool is_partitioned = group > SpvGroupOperationClusteredReduce;
    DxValue *before =
        is_partitioned || reduction.is_bitwise
            ? scan_within(shader, reduction, value, is_partitioned ? operand(shader, instruction, 3) : NULL)
            : across_lanes(shader, DX_WAVE_PREFIX_OP, arguments, 3);
    bool is_inclusive = group == SpvGroupOperationInclusiveScan || group == SpvGroupOperationPartitionedInclusiveScanNV;
    return is_inclusive ? dx_binary(dx, reduction.opcode, before, value) : before;
}

static DxValue *count_in_mask(Shader *shader, SpvGroupOperation group, DxValue *mask) {
    DxModule *dx = shader->dx;
    DxValue *counted = group == SpvGroupOperationReduce
                           ? mask_below(shader, wave_size(shader))
                           : mask_up_to_own_lane(shader, group == SpvGroupOperationInclusiveScan);
    mask = dx_binary(dx, OP_AND, mask, counted);
    DxValue *counts = dx_call_lanes(shader, DX_COUNT_BITS, mask->type, &mask, 1), *sum = dx_number(dx, 0);
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        sum = dx_binary(dx, OP_ADD, sum, lane_at(shader, counts, i));
    return sum;
}

// A word with no bit set gives -1. That survives the `or`, and loses in both UMin and IMax.
static DxValue *find_in_mask(Shader *shader, bool lowest, DxValue *mask) {
    DxModule *dx = shader->dx;
    DxValue *best = dx_all_ones(dx->i32);
    mask = dx_binary(dx, OP_AND, mask, mask_below(shader, wave_size(shader)));
    for (uint32_t i = 0; i < MASK_WORDS; i++) {
        DxValue *word = lane_at(shader, mask, i);
        DxValue *found = lowest ? dx_call(shader, DX_FIRST_BIT_LOW, dx->i32, &word, 1)
                                : highest_bit(shader, DX_FIRST_BIT_HIGH, word);
        found = dx_binary(dx, OP_OR, found, dx_number(dx, i * WORD_BITS));
        best = dx_call(shader, lowest ? DX_UMIN : DX_IMAX, dx->i32, LIST(best, found));
    }
    return best;
}

static DxValue *bit_of_mask(const Shader *shader, DxValue *mask, DxValue *lane) {
    DxModule *dx = shader->dx;
    DxValue *index = dx_binary(dx, OP_UDIV, lane, dx_number(dx, WORD_BITS));
    DxValue *word = choose_part(dx, mask, index);
    word = dx_binary(dx, OP_LSHR, word, dx_binary(dx, OP_AND, lane, dx_number(dx, WORD_BITS - 1)));
    return dx_is_nonzero(dx, dx_binary(dx, OP_AND, word, dx_number(dx, 1)));
}

// Whether all lanes have one value, or which lanes have this one's.
static DxValue *compare_lanes(Shader *shader, DxOperation operation, DxValue *value) {
    DxModule *dx = shader->dx;
    DxValue *result = NULL;
    for (uint32_t i = 0; i < lane_count(value->type); i++) {
        DxValue *lane = lane_at(shader, value, i);
        if (lane->type == shader->dx->i1)
            lane = dx_cast(dx, OP_ZEXT, lane, shader->dx->i32);
        DxValue *same = dx_call(shader, operation, lane->type, &lane, 1);
        same = operation == DX_WAVE_MATCH ? mask_from_words(shader, same) : same;
        result = result ? dx_binary(dx, OP_AND, result, same) : same;
    }
    return result;
}

static DxValue *read_relative(Shader *shader, DxOpcode opcode, DxValue *value, DxValue *distance) {
    return across_lanes(shader, DX_WAVE_READ_LANE_AT,
                        LIST(value, dx_binary(shader->dx, opcode, own_lane(shader), distance)));
}

// `x` has the operands after the scope.
static DxValue *translate_on_values(Shader *shader, SpvOp opcode, DxValue **x) {
    switch (opcode) {
    case SpvOpGroupNonUniformElect: return dx_call(shader, DX_WAVE_IS_FIRST_LANE, NULL, NULL, 0);
    case SpvOpGroupNonUniformAll: return dx_call(shader, DX_WAVE_ALL_TRUE, NULL, x, 1);
    case SpvOpGroupNonUniformAny: return dx_call(shader, DX_WAVE_ANY_TRUE, NULL, x, 1);
    case SpvOpGroupNonUniformAllEqual: return compare_lanes(shader, DX_WAVE_ACTIVE_ALL_EQUAL, x[0]);
    case SpvOpGroupNonUniformBroadcastFirst: return across_lanes(shader, DX_WAVE_READ_LANE_FIRST, x, 1);
    case SpvOpGroupNonUniformBallot: return mask_from_words(shader, dx_call(shader, DX_WAVE_ACTIVE_BALLOT, NULL, x, 1));
    case SpvOpGroupNonUniformInverseBallot: return bit_of_mask(shader, x[0], own_lane(shader));
    case SpvOpGroupNonUniformBallotBitExtract: return bit_of_mask(shader, x[0], x[1]);
    case SpvOpGroupNonUniformBallotFindLSB: return find_in_mask(shader, true, x[0]);
    case SpvOpGroupNonUniformBallotFindMSB: return find_in_mask(shader, false, x[0]);
    case SpvOpGroupNonUniformShuffleXor: return read_relative(shader, OP_XOR, x[0], x[1]);
    case SpvOpGroupNonUniformShuffleUp: return read_relative(shader, OP_SUB, x[0], x[1]);
    case SpvOpGroupNonUniformShuffleDown: return read_relative(shader, OP_ADD, x[0], x[1]);
    case SpvOpGroupNonUniformQuadBroadcast: return across_lanes(shader, DX_QUAD_READ_LANE_AT, x, 2);
    case SpvOpGroupNonUniformQuadSwap: return across_lanes(shader, DX_QUAD_OP, x, 2);
    default: return across_lanes(shader, DX_WAVE_READ_LANE_AT, x, 2);
    }
}

DxValue *translate_wave(Shader *shader, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    if (opcode == SpvOpGroupNonUniformPartitionNV)
        return compare_lanes(shader, DX_WAVE_MATCH, operand(shader, instruction, 0));
    if (opcode < SpvOpGroupNonUniformElect || opcode > SpvOpGroupNonUniformQuadSwap)
        return NULL;
    if (opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformLogicalXor)
        return translate_reduction(shader, instruction);
    if (opcode == SpvOpGroupNonUniformBallotBitCount)
        return count_in_mask(shader, instruction->operands[1], operand(shader, instruction, 2));
    DxValue *x[2] = {0};
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        x[i - 1] = operand(shader, instruction, i);
    if (x[1])
        x[1] = dx_resize(shader->dx, x[1], shader->dx->i32, false);
    return translate_on_values(shader, opcode, x);
}
