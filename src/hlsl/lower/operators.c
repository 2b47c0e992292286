// Arithmetic, comparisons and selection. A matrix is worked on row by row.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

typedef struct Opcodes {
    uint16_t real, with_sign, without_sign, logical;
} Opcodes;

static const Opcodes binary_opcodes[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS] = {SpvOpFAdd, SpvOpIAdd, SpvOpIAdd, 0},
    [TOKEN_MINUS] = {SpvOpFSub, SpvOpISub, SpvOpISub, 0},
    [TOKEN_STAR] = {SpvOpFMul, SpvOpIMul, SpvOpIMul, 0},
    [TOKEN_SLASH] = {SpvOpFDiv, SpvOpSDiv, SpvOpUDiv, 0},
    [TOKEN_PERCENT] = {SpvOpFRem, SpvOpSRem, SpvOpUMod, 0},
    [TOKEN_AMPERSAND] = {0, SpvOpBitwiseAnd, SpvOpBitwiseAnd, 0},
    [TOKEN_PIPE] = {0, SpvOpBitwiseOr, SpvOpBitwiseOr, 0},
    [TOKEN_CARET] = {0, SpvOpBitwiseXor, SpvOpBitwiseXor, 0},
    [TOKEN_SHIFT_LEFT] = {0, SpvOpShiftLeftLogical, SpvOpShiftLeftLogical, 0},
    [TOKEN_SHIFT_RIGHT] = {0, SpvOpShiftRightArithmetic, SpvOpShiftRightLogical, 0},
    [TOKEN_LESS] = {SpvOpFOrdLessThan, SpvOpSLessThan, SpvOpULessThan, 0},
    [TOKEN_GREATER] = {SpvOpFOrdGreaterThan, SpvOpSGreaterThan, SpvOpUGreaterThan, 0},
    [TOKEN_LESS_EQUAL] = {SpvOpFOrdLessThanEqual, SpvOpSLessThanEqual, SpvOpULessThanEqual, 0},
    [TOKEN_GREATER_EQUAL] = {SpvOpFOrdGreaterThanEqual, SpvOpSGreaterThanEqual, SpvOpUGreaterThanEqual, 0},
    [TOKEN_EQUAL] = {SpvOpFOrdEqual, SpvOpIEqual, SpvOpIEqual, SpvOpLogicalEqual},
    [TOKEN_NOT_EQUAL] = {SpvOpFOrdNotEqual, SpvOpINotEqual, SpvOpINotEqual, SpvOpLogicalNotEqual},
    [TOKEN_AND] = {0, 0, 0, SpvOpLogicalAnd},
    [TOKEN_OR] = {0, 0, 0, SpvOpLogicalOr},
};

Id lower_unary(Lowerer *lowerer, TokenKind operation, Type *type, Id operand) {
    if (type_is_full_matrix(type)) {
        Type *row = row_type(lowerer, type);
        Id rows[4];
        for (uint32_t i = 0; i < type->rows; i++)
            rows[i] = lower_unary(lowerer, operation, row, emit_extract(lowerer, row, operand, i));
        return emit_construct(lowerer, type, rows, type->rows);
    }
    SpvOp negation = scalar_is_float(type->scalar) ? SpvOpFNegate : SpvOpSNegate;
    return emit(lowerer,
                operation == TOKEN_MINUS ? negation
                : operation == TOKEN_NOT ? SpvOpLogicalNot
                                         : SpvOpNot,
                type, OPERANDS(operand));
}

// HLSL shifts by the low bits of the amount; SPIR-V leaves a larger shift undefined.
static Id shift_amount(Lowerer *lowerer, Type *type, Id amount) {
    uint32_t bits = computed_bits(lowerer, type->scalar), known;
    if (constant_value(lowerer, amount, &known))
        return constant_bits(lowerer, type, known & (bits - 1));
    return emit(lowerer, SpvOpBitwiseAnd, type, OPERANDS(amount, constant_bits(lowerer, type, bits - 1)));
}

Id lower_binary(Lowerer *lowerer, TokenKind operation, Type *type, Id left, Id right) {
    Type *result = operation >= TOKEN_LESS ? retyped(lowerer, type, SCALAR_BOOL) : type;
    if (type_is_full_matrix(type)) {
        Type *row = row_type(lowerer, type);
        Id rows[4];
        for (uint32_t i = 0; i < type->rows; i++) {
            Id first = emit_extract(lowerer, row, left, i);
            rows[i] = lower_binary(lowerer, operation, row, first, emit_extract(lowerer, row, right, i));
        }
        return emit_construct(lowerer, result, rows, type->rows);
    }
    if (operation == TOKEN_SHIFT_LEFT || operation == TOKEN_SHIFT_RIGHT)
        right = shift_amount(lowerer, type, right);
    const Opcodes *opcodes = &binary_opcodes[operation];
    Scalar scalar = type->scalar;
    SpvOp opcode = scalar == SCALAR_BOOL           ? opcodes->logical
                   : scalar_is_float(scalar)       ? opcodes->real
                   : scalar_info[scalar].is_signed ? opcodes->with_sign
                                                   : opcodes->without_sign;
    if (opcode == SpvOpFOrdNotEqual && lowerer->target->nan_is_unequal)
        opcode = SpvOpFUnordNotEqual; // for this target, a NaN differs from everything
    return emit(lowerer, opcode, result, OPERANDS(left, right));
}

Id lower_select(Lowerer *lowerer, Id condition, Type *condition_type, Type *type, Id yes, Id no) {
    if (!type_is_full_matrix(type)) {
        condition = convert_value(lowerer, condition, condition_type, retyped(lowerer, type, SCALAR_BOOL));
        return emit(lowerer, SpvOpSelect, type, OPERANDS(condition, yes, no));
    }
    Type *row = row_type(lowerer, type),
         *test_type = condition_type->leaf_count > 1 ? row_type(lowerer, condition_type) : condition_type;
    Id rows[4];
    for (uint32_t i = 0; i < type->rows; i++) {
        Id test = test_type == condition_type ? condition : emit_extract(lowerer, test_type, condition, i);
        Id first = emit_extract(lowerer, row, yes, i);
        rows[i] = lower_select(lowerer, test, test_type, row, first, emit_extract(lowerer, row, no, i));
    }
    return emit_construct(lowerer, type, rows, type->rows);
}
