// Forms of integer code that drivers have an instruction for, as they get them from DXC.
#include "spirv/passes/combine.h"

#include <spirv/unified1/GLSL.std.450.h>

static const Instruction *single_use_of(const Combiner *combiner, Id value, SpvOp opcode) {
    const Instruction *definition = single_use_definition(combiner, value);
    return definition && definition->opcode == opcode && !definition->flags ? definition : NULL;
}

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

Id combine_integers(Combiner *combiner) {
    switch (combiner->root->opcode) {
    case SpvOpSelect: return combine_select(combiner);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical: return combine_shift(combiner);
    case SpvOpConvertFToS: return combine_sign(combiner);
    default: return 0;
    }
}
