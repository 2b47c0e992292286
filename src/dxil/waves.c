// Subgroup instructions and built-ins, as wave operations.
#include "dxil/shader.h"

enum { MASK_WORDS = 4, WORD_BITS = 32 };
enum { WAVE_SUM, WAVE_PRODUCT, WAVE_MIN, WAVE_MAX };
enum { WAVE_AND, WAVE_OR, WAVE_XOR };

static LLVMValueRef own_lane(Shader *shader) {
    return dx_call(shader, DX_WAVE_GET_LANE_INDEX, NULL, NULL, 0);
}

static LLVMValueRef wave_size(Shader *shader) {
    return dx_call(shader, DX_WAVE_GET_LANE_COUNT, NULL, NULL, 0);
}

static LLVMValueRef mask_from_words(const Shader *shader, LLVMValueRef words) {
    LLVMValueRef lanes[MASK_WORDS];
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        lanes[i] = ir_extract(shader->ir, words, i);
    return from_lanes(shader, lanes, MASK_WORDS);
}

static LLVMValueRef mask_below(const Shader *shader, LLVMValueRef lane) {
    Ir *ir = shader->ir;
    LLVMValueRef words[MASK_WORDS], all = LLVMConstAllOnes(ir->i32);
    LLVMValueRef bit = LLVMBuildAnd(ir->builder, lane, ir_number(ir, WORD_BITS - 1), "");
    LLVMValueRef partial = LLVMBuildNot(ir->builder, LLVMBuildShl(ir->builder, all, bit, ""), "");
    for (uint32_t i = 0; i < MASK_WORDS; i++) {
        LLVMValueRef is_past = LLVMBuildICmp(ir->builder, LLVMIntUGE, lane, ir_number(ir, (i + 1) * WORD_BITS), "");
        LLVMValueRef is_before = LLVMBuildICmp(ir->builder, LLVMIntULT, lane, ir_number(ir, i * WORD_BITS), "");
        words[i] = LLVMBuildSelect(ir->builder, is_past, all,
                                   LLVMBuildSelect(ir->builder, is_before, ir_number(ir, 0), partial, ""), "");
    }
    return from_lanes(shader, words, MASK_WORDS);
}

static LLVMValueRef mask_up_to_own_lane(Shader *shader, bool includes_it) {
    return mask_below(shader,
                      LLVMBuildAdd(shader->ir->builder, own_lane(shader), ir_number(shader->ir, includes_it), ""));
}

static LLVMValueRef built_in_value(Shader *shader, SpvBuiltIn built_in) {
    LLVMValueRef all;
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
    return LLVMBuildXor(shader->ir->builder, all, mask_up_to_own_lane(shader, built_in == SpvBuiltInSubgroupGtMask),
                        "");
}

LLVMValueRef load_wave_built_in(Shader *shader, Pointer pointer) {
    const Decoration *built_in = decoration_of(&shader->lifter, pointer.root->result, SpvDecorationBuiltIn);
    LLVMValueRef value = built_in ? built_in_value(shader, built_in->values[0]) : NULL;
    return value && pointer.depth ? choose_part(shader->ir, value, pointer.steps[0].index) : value;
}

// The first argument is the value, and the result has its type. Some operations take a bool only as a word.
static LLVMValueRef across_lanes(Shader *shader, DxOperation operation, LLVMValueRef *arguments, uint32_t count) {
    Ir *ir = shader->ir;
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    if (ir_scalar_type(type) != LLVMInt1TypeInContext(ir->context) || dx_has_overload(operation, ir_scalar_type(type)))
        return dx_call_lanes(shader, operation, type, arguments, count);
    LLVMTypeRef words = lane_count(type) > 1 ? LLVMVectorType(ir->i32, lane_count(type)) : ir->i32;
    arguments[0] = LLVMBuildZExt(ir->builder, arguments[0], words, "");
    return LLVMBuildIsNotNull(ir->builder, dx_call_lanes(shader, operation, words, arguments, count), "");
}

typedef struct Reduction {
    LLVMOpcode opcode; // 0 for the least and the most
    uint8_t kind;
    bool is_bitwise, is_unsigned;
} Reduction;

// From SpvOpGroupNonUniformIAdd on.
static const Reduction reductions[] = {{LLVMAdd, WAVE_SUM, false, false},
                                       {LLVMFAdd, WAVE_SUM, false, false},
                                       {LLVMMul, WAVE_PRODUCT, false, false},
                                       {LLVMFMul, WAVE_PRODUCT, false, false},
                                       {0, WAVE_MIN, false, false},
                                       {0, WAVE_MIN, false, true},
                                       {0, WAVE_MIN, false, false},
                                       {0, WAVE_MAX, false, false},
                                       {0, WAVE_MAX, false, true},
                                       {0, WAVE_MAX, false, false},
                                       {LLVMAnd, WAVE_AND, true, false},
                                       {LLVMOr, WAVE_OR, true, false},
                                       {LLVMXor, WAVE_XOR, true, false},
                                       {LLVMAnd, WAVE_AND, true, false},
                                       {LLVMOr, WAVE_OR, true, false},
                                       {LLVMXor, WAVE_XOR, true, false}};

static LLVMValueRef scan_within(Shader *shader, Reduction reduction, LLVMValueRef value, LLVMValueRef mask) {
    enum { PREFIX_SUM, PREFIX_AND, PREFIX_PRODUCT = 4 };
    uint32_t kind = reduction.is_bitwise         ? PREFIX_AND + reduction.kind
                    : reduction.kind == WAVE_SUM ? PREFIX_SUM
                                                 : PREFIX_PRODUCT;
    LLVMValueRef arguments[] = {value, NULL, NULL, NULL, NULL, ir_number(shader->ir, kind), ir_number(shader->ir, 0)};
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        arguments[1 + i] = mask ? lane_at(shader, mask, i) : LLVMConstAllOnes(shader->ir->i32);
    return across_lanes(shader, DX_WAVE_MULTI_PREFIX_OP, arguments, COUNT_OF(arguments));
}

static LLVMValueRef lift_reduction(Shader *shader, const Instruction *instruction) {
    Ir *ir = shader->ir;
    Reduction reduction = reductions[instruction->opcode - SpvOpGroupNonUniformIAdd];
    SpvGroupOperation group = instruction->operands[1];
    LLVMValueRef value = operand(shader, instruction, 2);
    LLVMValueRef arguments[] = {value, ir_number(ir, reduction.kind), ir_number(ir, reduction.is_unsigned)};
    if (group == SpvGroupOperationReduce)
        return across_lanes(shader, reduction.is_bitwise ? DX_WAVE_ACTIVE_BIT : DX_WAVE_ACTIVE_OP, arguments,
                            3 - reduction.is_bitwise);
    if (group == SpvGroupOperationClusteredReduce || group == SpvGroupOperationPartitionedReduceNV)
        return dxil_lacks(shader, "reductions over a part of a wave");
    if (!reduction.opcode)
        return dxil_lacks(shader, "scans for the least or the greatest value");
    bool is_partitioned = group > SpvGroupOperationClusteredReduce;
    LLVMValueRef before =
        is_partitioned || reduction.is_bitwise
            ? scan_within(shader, reduction, value, is_partitioned ? operand(shader, instruction, 3) : NULL)
            : across_lanes(shader, DX_WAVE_PREFIX_OP, arguments, 3);
    bool is_inclusive = group == SpvGroupOperationInclusiveScan || group == SpvGroupOperationPartitionedInclusiveScanNV;
    return is_inclusive ? LLVMBuildBinOp(ir->builder, reduction.opcode, before, value, "") : before;
}

static LLVMValueRef count_in_mask(Shader *shader, SpvGroupOperation group, LLVMValueRef mask) {
    Ir *ir = shader->ir;
    LLVMValueRef counted = group == SpvGroupOperationReduce
                               ? mask_below(shader, wave_size(shader))
                               : mask_up_to_own_lane(shader, group == SpvGroupOperationInclusiveScan);
    mask = LLVMBuildAnd(ir->builder, mask, counted, "");
    LLVMValueRef counts = dx_call_lanes(shader, DX_COUNT_BITS, LLVMTypeOf(mask), &mask, 1), sum = ir_number(ir, 0);
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        sum = LLVMBuildAdd(ir->builder, sum, lane_at(shader, counts, i), "");
    return sum;
}

// A word with no bit gives -1, which the `or` keeps, and which loses in the comparison that is chosen.
static LLVMValueRef find_in_mask(Shader *shader, bool lowest, LLVMValueRef mask) {
    Ir *ir = shader->ir;
    LLVMValueRef best = LLVMConstAllOnes(ir->i32);
    mask = LLVMBuildAnd(ir->builder, mask, mask_below(shader, wave_size(shader)), "");
    for (uint32_t i = 0; i < MASK_WORDS; i++) {
        LLVMValueRef word = lane_at(shader, mask, i);
        LLVMValueRef found = lowest ? dx_call(shader, DX_FIRST_BIT_LOW, ir->i32, &word, 1)
                                    : highest_bit(shader, DX_FIRST_BIT_HIGH, word);
        found = LLVMBuildOr(ir->builder, found, ir_number(ir, i * WORD_BITS), "");
        best = dx_call(shader, lowest ? DX_UMIN : DX_IMAX, ir->i32, VALUES(best, found));
    }
    return best;
}

static LLVMValueRef bit_of_mask(const Shader *shader, LLVMValueRef mask, LLVMValueRef lane) {
    Ir *ir = shader->ir;
    LLVMValueRef index = LLVMBuildUDiv(ir->builder, lane, ir_number(ir, WORD_BITS), "");
    LLVMValueRef word = choose_part(ir, mask, index);
    word = LLVMBuildLShr(ir->builder, word, LLVMBuildAnd(ir->builder, lane, ir_number(ir, WORD_BITS - 1), ""), "");
    return LLVMBuildIsNotNull(ir->builder, LLVMBuildAnd(ir->builder, word, ir_number(ir, 1), ""), "");
}

// Whether all lanes have one value, or which lanes have this one's.
static LLVMValueRef compare_lanes(Shader *shader, DxOperation operation, LLVMValueRef value) {
    LLVMBuilderRef builder = shader->ir->builder;
    LLVMValueRef result = NULL;
    for (uint32_t i = 0; i < lane_count(LLVMTypeOf(value)); i++) {
        LLVMValueRef lane = lane_at(shader, value, i);
        if (LLVMTypeOf(lane) == LLVMInt1TypeInContext(shader->ir->context))
            lane = LLVMBuildZExt(builder, lane, shader->ir->i32, "");
        LLVMValueRef same = dx_call(shader, operation, LLVMTypeOf(lane), &lane, 1);
        same = operation == DX_WAVE_MATCH ? mask_from_words(shader, same) : same;
        result = result ? LLVMBuildAnd(builder, result, same, "") : same;
    }
    return result;
}

static LLVMValueRef read_relative(Shader *shader, LLVMOpcode opcode, LLVMValueRef value, LLVMValueRef distance) {
    return across_lanes(shader, DX_WAVE_READ_LANE_AT,
                        VALUES(value, LLVMBuildBinOp(shader->ir->builder, opcode, own_lane(shader), distance, "")));
}

// `x` has the operands after the scope.
static LLVMValueRef lift_on_values(Shader *shader, SpvOp opcode, LLVMValueRef *x) {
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
    case SpvOpGroupNonUniformShuffleXor: return read_relative(shader, LLVMXor, x[0], x[1]);
    case SpvOpGroupNonUniformShuffleUp: return read_relative(shader, LLVMSub, x[0], x[1]);
    case SpvOpGroupNonUniformShuffleDown: return read_relative(shader, LLVMAdd, x[0], x[1]);
    case SpvOpGroupNonUniformQuadBroadcast: return across_lanes(shader, DX_QUAD_READ_LANE_AT, x, 2);
    case SpvOpGroupNonUniformQuadSwap: return across_lanes(shader, DX_QUAD_OP, x, 2);
    default: return across_lanes(shader, DX_WAVE_READ_LANE_AT, x, 2);
    }
}

LLVMValueRef lift_wave(Shader *shader, const Instruction *instruction) {
    SpvOp opcode = instruction->opcode;
    if (opcode == SpvOpGroupNonUniformPartitionNV)
        return compare_lanes(shader, DX_WAVE_MATCH, operand(shader, instruction, 0));
    if (opcode < SpvOpGroupNonUniformElect || opcode > SpvOpGroupNonUniformQuadSwap)
        return NULL;
    if (opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformLogicalXor)
        return lift_reduction(shader, instruction);
    if (opcode == SpvOpGroupNonUniformBallotBitCount)
        return count_in_mask(shader, instruction->operands[1], operand(shader, instruction, 2));
    LLVMValueRef x[2] = {0};
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        x[i - 1] = operand(shader, instruction, i);
    if (x[1])
        x[1] = LLVMBuildIntCast2(shader->ir->builder, x[1], shader->ir->i32, false, "");
    return lift_on_values(shader, opcode, x);
}
