// Algebra. Like DXC, it takes floats for real numbers unless they are precise: x * 0 is 0, and constants regroup.
#include "ir/passes/builder.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

typedef enum Number { NUMBER_NONE, NUMBER_ZERO, NUMBER_ONE, NUMBER_ALL_ONES } Number;

// What a constant on the right does to a binary operation.
typedef struct Algebra {
    Number neutral, absorbing;
    bool regroups; // (x op a) op b is x op (a op b)
} Algebra;

static Algebra algebra_of(uint32_t opcode) {
    switch (opcode) {
    case SpvOpIAdd:
    case SpvOpBitwiseXor: return (Algebra){NUMBER_ZERO, NUMBER_NONE, true};
    case SpvOpFAdd: // (x + big) + -big is how shaders round
    case SpvOpISub:
    case SpvOpFSub:
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpLogicalNotEqual: return (Algebra){NUMBER_ZERO, NUMBER_NONE, false};
    case SpvOpIMul:
    case SpvOpFMul:
    case SpvOpVectorTimesScalar: return (Algebra){NUMBER_ONE, NUMBER_ZERO, true};
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpFDiv:
    case SpvOpLogicalEqual: return (Algebra){NUMBER_ONE, NUMBER_NONE, false};
    case SpvOpBitwiseOr: return (Algebra){NUMBER_ZERO, NUMBER_ALL_ONES, true};
    case SpvOpBitwiseAnd: return (Algebra){NUMBER_ALL_ONES, NUMBER_ZERO, true};
    case SpvOpLogicalOr: return (Algebra){NUMBER_ZERO, NUMBER_ONE, false};
    case SpvOpLogicalAnd: return (Algebra){NUMBER_ONE, NUMBER_ZERO, false};
    default: return (Algebra){NUMBER_NONE, NUMBER_NONE, false};
    }
}

static Number number_of_lane(IrScalar scalar, uint64_t bits) {
    if (scalar.kind == SpvOpTypeFloat) {
        double value = float_value(bits, scalar.width);
        return value == 0 ? NUMBER_ZERO : value == 1 ? NUMBER_ONE : NUMBER_NONE;
    }
    if (bits <= 1)
        return bits ? NUMBER_ONE : NUMBER_ZERO;
    return bits == truncate_bits(UINT64_MAX, scalar.width) ? NUMBER_ALL_ONES : NUMBER_NONE;
}

static Number number_of(const Module *module, Id id) {
    IrConstant constant;
    if (!read_constant(module, id, &constant))
        return NUMBER_NONE;
    for (uint32_t i = 1; i < constant.count; i++) {
        if (constant.bits[i] != constant.bits[0])
            return NUMBER_NONE;
    }
    return number_of_lane(constant.scalar, constant.bits[0]);
}

static bool is_sign_cast(const Module *module, const Instruction *cast) {
    if (!cast || cast->flags & VALUE_NON_UNIFORM)
        return false;
    IrScalar to = scalar_of(module, cast->type), from = scalar_of(module, module_type_of(module, cast->operands[0]));
    return to.kind == SpvOpTypeInt && from.kind == SpvOpTypeInt && to.width == from.width;
}

Id without_sign_casts(const Module *module, Id value) {
    const Instruction *cast = defined_by(module, value, SpvOpBitcast);
    return is_sign_cast(module, cast) ? cast->operands[0] : value;
}

static Id with_type(Builder *builder, Id type, Id value) {
    return module_type_of(builder->module, value) == type ? value : build(builder, SpvOpBitcast, type, &value, 1);
}

// Which values are precise is known only once the first round has followed them through variables and calls. An
// external module may ask for exact floats in more ways than that, and its compiler has done the algebra that it wants.
static bool must_be_exact(const Builder *builder, Id type) {
    return scalar_of(builder->module, type).kind == SpvOpTypeFloat &&
           (builder->flags & VALUE_PRECISE || builder->passes->options.is_external ||
            (builder->passes->has_precise && builder->round->number == 0));
}

static bool is_ordinary(const Module *module, Id id) {
    IrConstant constant;
    if (!id || !read_constant(module, id, &constant))
        return false;
    for (uint32_t i = 0; i < constant.count && constant.scalar.kind == SpvOpTypeFloat; i++) {
        double size = fabs(float_value(constant.bits[i], constant.scalar.width));
        if (constant.scalar.width == 16 || (size != 0 && !(size > 0x1p-24 && size < 0x1p24)))
            return false;
    }
    return true;
}

static Id regroup_constants(Builder *builder, const Instruction *form) {
    Module *module = builder->module;
    const Instruction *inner = defined_by(module, form->operands[0], form->opcode);
    if (!inner || inner->flags != builder->flags || !is_constant(module, inner->operands[1]))
        return 0;
    bool scales = form->opcode == SpvOpVectorTimesScalar;
    Instruction constants =
        form_of(scales ? SpvOpFMul : form->opcode, scales ? member_type(module, form->type, 0) : form->type,
                OPERANDS(inner->operands[1], form->operands[1]));
    Id combined = fold_constants(module, &constants);
    return is_ordinary(module, combined)
               ? build(builder, form->opcode, form->type, OPERANDS(inner->operands[0], combined))
               : 0;
}

static Id simplify_with_constant(Builder *builder, const Instruction *form) {
    Algebra algebra = algebra_of(form->opcode);
    if (!algebra.neutral || must_be_exact(builder, form->type))
        return 0;
    Number number = number_of(builder->module, form->operands[1]);
    if (number == algebra.neutral)
        return with_type(builder, form->type, form->operands[0]);
    if (number && number == algebra.absorbing)
        return make_splat(builder->module, form->type, number == NUMBER_ZERO ? 0 : UINT64_MAX);
    return algebra.regroups ? regroup_constants(builder, form) : 0;
}

static Id simplify_equal_operands(Builder *builder, const Instruction *form) {
    switch (form->opcode) {
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr:
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr: return with_type(builder, form->type, form->operands[0]);
    case SpvOpISub:
    case SpvOpBitwiseXor:
    case SpvOpINotEqual: return make_zero(builder->module, form->type);
    case SpvOpIEqual: return make_splat(builder->module, form->type, 1);
    default: return 0;
    }
}

// A bool that went through a number and comes back: select(c, 1, 0) != 0.
static Id simplify_comparison(Builder *builder, const Instruction *form) {
    Module *module = builder->module;
    const Instruction *select = defined_by(module, form->operands[0], SpvOpSelect);
    if (!select || !is_constant(module, form->operands[1]) || !is_constant(module, select->operands[1]) ||
        !is_constant(module, select->operands[2]))
        return 0;
    Id if_true = build(builder, form->opcode, form->type, OPERANDS(select->operands[1], form->operands[1]));
    Id if_false = build(builder, form->opcode, form->type, OPERANDS(select->operands[2], form->operands[1]));
    return build_select(builder, select->operands[0], if_true, if_false);
}

static Id simplify_bitcast(Builder *builder, const Instruction *form) {
    const Module *module = builder->module;
    const Instruction *operand = module_definition(module, form->operands[0]);
    if (operand->type == form->type)
        return operand->result;
    bool are_numbers = scalar_of(module, form->type).kind != SpvOpNop && operand->opcode == SpvOpBitcast &&
                       scalar_of(module, module_type_of(module, operand->operands[0])).kind != SpvOpNop;
    return are_numbers ? with_type(builder, form->type, operand->operands[0]) : 0;
}

// A narrow number that was widened and is narrowed again.
static Id simplify_conversion(const Module *module, const Instruction *form) {
    const Instruction *inner = defined_by(module, form->operands[0], form->opcode);
    bool is_round_trip = inner && module_type_of(module, inner->operands[0]) == form->type &&
                         scalar_of(module, inner->type).width > scalar_of(module, form->type).width;
    return is_round_trip ? inner->operands[0] : 0;
}

static Id simplify_splat_product(Builder *builder, const Instruction *form) {
    for (uint32_t i = 0; i < 2 && lane_count(builder->module, form->type); i++) {
        Id scalar = splat_source(builder, form->operands[!i]);
        if (scalar)
            return build(builder, SpvOpVectorTimesScalar, form->type, OPERANDS(form->operands[i], scalar));
    }
    return 0;
}

static Id simplify_negated_term(Builder *builder, const Instruction *form) {
    const Instruction *right = defined_by(builder->module, form->operands[1], SpvOpFNegate);
    const Instruction *left = defined_by(builder->module, form->operands[0], SpvOpFNegate);
    if (right)
        return build(builder, form->opcode == SpvOpFAdd ? SpvOpFSub : SpvOpFAdd, form->type,
                     OPERANDS(form->operands[0], right->operands[0]));
    if (left && form->opcode == SpvOpFAdd)
        return build(builder, SpvOpFSub, form->type, OPERANDS(form->operands[1], left->operands[0]));
    return 0;
}

// One member of the result of a matrix operation on constants.
static Id fold_matrix_member(Builder *builder, const Instruction *form, uint32_t index) {
    Id type = member_type(builder->module, form->type, index), left = form->operands[0],
       right = form->operands[form->operand_count - 1];
    switch (form->opcode) {
    case SpvOpVectorTimesMatrix:
        return build(builder, SpvOpDot, type, OPERANDS(left, build_extract(builder, right, index)));
    case SpvOpMatrixTimesMatrix:
        return build(builder, SpvOpMatrixTimesVector, type, OPERANDS(left, build_extract(builder, right, index)));
    case SpvOpMatrixTimesScalar:
        return build(builder, SpvOpVectorTimesScalar, type, OPERANDS(build_extract(builder, left, index), right));
    default: break;
    }
    Id row[MOST_LANES];
    uint32_t count = member_count(builder->module, module_type_of(builder->module, left));
    for (uint32_t i = 0; i < count; i++)
        row[i] = build_extract(builder, build_extract(builder, left, i), index);
    if (form->opcode == SpvOpTranspose)
        return build_construct(builder, type, row, count);
    Id vector = build_construct(builder, module_type_of(builder->module, right), row, count);
    return build(builder, SpvOpDot, type, OPERANDS(vector, right));
}

static Id simplify_matrix_operation(Builder *builder, const Instruction *form) {
    const Module *module = builder->module;
    Id left = form->operands[0], right = form->operands[form->operand_count - 1], members[MOST_LANES];
    uint32_t count = member_count(module, form->type);
    if (count && is_constant(module, left) && is_constant(module, right)) {
        for (uint32_t i = 0; i < count; i++)
            members[i] = fold_matrix_member(builder, form, i);
        return build_construct(builder, form->type, members, count);
    }
    const Instruction *transpose =
        defined_by(module, form->opcode == SpvOpVectorTimesMatrix ? right : left, SpvOpTranspose);
    switch (transpose ? form->opcode : SpvOpNop) {
    case SpvOpTranspose: return transpose->operands[0];
    case SpvOpVectorTimesMatrix:
        return build(builder, SpvOpMatrixTimesVector, form->type, OPERANDS(transpose->operands[0], left));
    case SpvOpMatrixTimesVector:
        return build(builder, SpvOpVectorTimesMatrix, form->type, OPERANDS(right, transpose->operands[0]));
    default: return 0;
    }
}

static Id simplify_glsl(Builder *builder, const Instruction *form) {
    const Module *module = builder->module;
    const uint32_t *arguments = form->operands + 2;
    switch (form->operands[1]) {
    case GLSLstd450FMix: {
        Number weight = must_be_exact(builder, form->type) ? NUMBER_NONE : number_of(module, arguments[2]);
        return weight ? arguments[weight == NUMBER_ONE] : 0;
    }
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
    case GLSLstd450FAbs:
    case GLSLstd450Floor: { // the same call on its own result changes nothing
        const Instruction *inner = defined_by(module, arguments[0], SpvOpExtInst);
        bool repeats = inner && inner->operands[0] == form->operands[0] && inner->operands[1] == form->operands[1] &&
                       memcmp(inner->operands + 3, arguments + 1, (form->operand_count - 3u) * sizeof(Id)) == 0;
        return repeats ? arguments[0] : 0;
    }
    default: return 0;
    }
}

static Id simplify_by_opcode(Builder *builder, const Instruction *form) {
    const Module *module = builder->module;
    switch (form->opcode) {
    case SpvOpFNegate:
    case SpvOpSNegate:
    case SpvOpNot:
    case SpvOpLogicalNot: {
        const Instruction *inner = defined_by(module, form->operands[0], form->opcode);
        return inner ? with_type(builder, form->type, inner->operands[0]) : 0;
    }
    case SpvOpIEqual:
    case SpvOpINotEqual:
    case SpvOpFOrdNotEqual:
    case SpvOpFUnordNotEqual: return simplify_comparison(builder, form);
    case SpvOpBitcast: return simplify_bitcast(builder, form);
    case SpvOpFConvert:
    case SpvOpSConvert:
    case SpvOpUConvert: return simplify_conversion(module, form);
    case SpvOpFMul: return simplify_splat_product(builder, form);
    case SpvOpFAdd:
    case SpvOpFSub: return simplify_negated_term(builder, form);
    case SpvOpFDiv:
    case SpvOpVectorTimesScalar:
        return number_of(module, form->operands[0]) == NUMBER_ZERO && !must_be_exact(builder, form->type)
                   ? form->operands[0]
                   : 0;
    case SpvOpAny:
    case SpvOpAll: return splat_source(builder, form->operands[0]);
    case SpvOpTranspose:
    case SpvOpMatrixTimesScalar:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix: return simplify_matrix_operation(builder, form);
    case SpvOpImage: {
        const Instruction *sampled = defined_by(module, form->operands[0], SpvOpSampledImage);
        return sampled ? sampled->operands[0] : 0;
    }
    case SpvOpExtInst: return simplify_glsl(builder, form);
    default: return 0;
    }
}

// A constant goes last, and otherwise the older value goes first.
static void order_operands(const Module *module, uint32_t *operands) {
    Id left = operands[0], right = operands[1];
    if (is_constant(module, left) || (!is_constant(module, right) && left > right)) {
        operands[0] = right;
        operands[1] = left;
    }
}

Id simplify(Builder *builder, Instruction *form, uint32_t traits) {
    const Module *module = builder->module;
    for (uint32_t i = 0; traits & TRAIT_SIGNLESS && i < form->operand_count; i++)
        form->operands[i] = without_sign_casts(module, form->operands[i]);
    // Setting some bits of a word that has no value yet must define them, though a driver may spread what is undefined.
    if ((form->opcode == SpvOpBitFieldInsert || form->opcode == SpvOpBitwiseAnd) &&
        is_undefined(module, form->operands[0]))
        form->operands[0] = make_zero(builder->module, form->type);
    if (traits & TRAIT_COMMUTATIVE)
        order_operands(module, form->operands);
    Id value = 0;
    if (form->operand_count == 2 && form->operands[0] == form->operands[1])
        value = simplify_equal_operands(builder, form);
    else if (form->operand_count == 2 && algebra_of(form->opcode).neutral && is_constant(module, form->operands[1]))
        value = simplify_with_constant(builder, form);
    return value ? value : simplify_by_opcode(builder, form);
}
