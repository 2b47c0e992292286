// Forms of integer code that drivers have an instruction for, as they get them in DXC's DXIL.
#include "ir/passes/combine.h"

#include <spirv/unified1/GLSL.std.450.h>

static Id one_or_zero(Combiner *combiner, Id condition) {
    Id type = combiner->root->type;
    return build_select(&combiner->builder, condition, make_splat(combiner->module, type, 1),
                        make_zero(combiner->module, type));
}

// `c ? x + 1 : x` is an addition with a carry.
static Id combine_select(Combiner *combiner) {
    const Instruction *select = combiner->root, *sum = single_use_of(combiner, select->operands[1], SpvOpIAdd);
    if (!sum || sum->operands[0] != select->operands[2] ||
        sum->operands[1] != make_splat(combiner->module, select->type, 1))
        return 0;
    return build(&combiner->builder, SpvOpIAdd, select->type,
                 OPERANDS(sum->operands[0], one_or_zero(combiner, select->operands[0])));
}

// A mask goes after a shift. Drivers look for that order in code that reverses bits or takes fields out of a word.
static Id combine_shift(Combiner *combiner) {
    const Instruction *shift = combiner->root, *mask = single_use_of(combiner, shift->operands[0], SpvOpBitwiseAnd);
    if (!mask || !is_constant(combiner->module, mask->operands[1]) ||
        !is_constant(combiner->module, shift->operands[1]))
        return 0;
    Id moved[2];
    for (uint32_t i = 0; i < 2; i++)
        moved[i] =
            build(&combiner->builder, shift->opcode, shift->type, OPERANDS(mask->operands[i], shift->operands[1]));
    return build(&combiner->builder, SpvOpBitwiseAnd, shift->type, moved, 2);
}

// HLSL's `sign` gives an integer, which needs no float on the way.
static Id combine_sign(Combiner *combiner) {
    Module *module = combiner->module;
    const Instruction *sign = defined_by(module, combiner->root->operands[0], SpvOpExtInst);
    if (!sign || sign->operands[0] != combiner->passes->glsl || sign->operands[1] != GLSLstd450FSign)
        return 0;
    Id type = make_vector_type(module, make_bool_type(module), lane_count(module, sign->type)), sides[2];
    for (uint32_t i = 0; i < 2; i++)
        sides[i] = one_or_zero(combiner, build(&combiner->builder, i ? SpvOpFOrdLessThan : SpvOpFOrdGreaterThan, type,
                                               OPERANDS(sign->operands[2], make_zero(module, sign->type))));
    return build(&combiner->builder, SpvOpISub, combiner->root->type, sides, 2);
}

// The integers from `low` to `high` of a 32-bit value.
typedef struct IntegerRange {
    Id value;
    int64_t low, high;
    bool is_signed;
} IntegerRange;

// The range in which the comparison gives `outcome`. Its `value` is 0 if that is not a range with a constant end.
static IntegerRange range_of(const Combiner *combiner, Id condition, bool outcome) {
    const Module *module = combiner->module;
    const Instruction *test = single_use_definition(combiner, condition);
    IrConstant bound;
    if (!test || test->opcode < SpvOpUGreaterThan || test->opcode > SpvOpSLessThanEqual)
        return (IntegerRange){0};
    bool is_reversed = is_constant(module, test->operands[0]);
    if (!read_constant(module, test->operands[!is_reversed], &bound) || bound.count > 1 || bound.scalar.width != 32)
        return (IntegerRange){0};
    // The opcodes are >, >=, < and <=, each without a sign and then with one.
    uint32_t number = test->opcode - SpvOpUGreaterThan;
    bool is_signed = number & 1, includes = ((number & 2) != 0) == outcome,
         is_upper = (number >= 4) ^ is_reversed ^ !outcome;
    int64_t end = is_signed ? signed_value(bound.bits[0], 32) : (int64_t)bound.bits[0];
    IntegerRange range = {test->operands[is_reversed], is_signed ? INT32_MIN : 0, is_signed ? INT32_MAX : UINT32_MAX,
                          is_signed};
    if (is_upper)
        range.high = end - !includes;
    else
        range.low = end + !includes;
    return range;
}

// `a <= x && x <= b` takes one comparison, of `x - a`, and so does its opposite.
static Id combine_range(Combiner *combiner) {
    Module *module = combiner->module;
    bool is_inside = combiner->root->opcode == SpvOpLogicalAnd;
    IntegerRange a = range_of(combiner, combiner->root->operands[0], is_inside),
                 b = range_of(combiner, combiner->root->operands[1], is_inside);
    int64_t low = MAX(a.low, b.low), high = MIN(a.high, b.high);
    if (!a.value || a.value != b.value || a.is_signed != b.is_signed || low > high)
        return 0;
    Id type = module_type_of(module, a.value);
    Id offset =
        low ? build(&combiner->builder, SpvOpISub, type, OPERANDS(a.value, make_splat(module, type, (uint64_t)low)))
            : a.value;
    return build(&combiner->builder, is_inside ? SpvOpULessThanEqual : SpvOpUGreaterThan, combiner->root->type,
                 OPERANDS(offset, make_splat(module, type, (uint64_t)(high - low))));
}

Id combine_integers(Combiner *combiner) {
    switch (combiner->root->opcode) {
    case SpvOpSelect: return combine_select(combiner);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical: return combine_shift(combiner);
    case SpvOpBitwiseOr: return gather_bit_fields(combiner);
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr: return combine_range(combiner);
    case SpvOpConvertFToS: return combine_sign(combiner);
    default: return 0;
    }
}
