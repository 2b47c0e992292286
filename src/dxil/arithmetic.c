// Operations that DXIL has instructions for.
#include "dxil/shader.h"

typedef enum ArithmeticForm {
    FORM_NONE,
    FORM_INTEGER,
    FORM_FLOAT,
    FORM_SHIFT,
    FORM_COMPARISON,
    FORM_CAST,
    FORM_RESIZE
} ArithmeticForm;

typedef struct ArithmeticRow {
    uint8_t form; // an ArithmeticForm
    uint8_t code; // a DxOpcode, a DxPredicate, or whether the number has a sign
} ArithmeticRow;

// clang-format off
static const ArithmeticRow operations[] = {
#define ON(form, opcode, code) [SpvOp##opcode] = {FORM_##form, code}
    ON(INTEGER, IAdd, OP_ADD), ON(INTEGER, ISub, OP_SUB), ON(INTEGER, IMul, OP_MUL), ON(INTEGER, UDiv, OP_UDIV),
    ON(INTEGER, SDiv, OP_SDIV), ON(INTEGER, UMod, OP_UREM), ON(INTEGER, SRem, OP_SREM),
    ON(INTEGER, BitwiseOr, OP_OR), ON(INTEGER, BitwiseAnd, OP_AND), ON(INTEGER, BitwiseXor, OP_XOR),
    ON(INTEGER, LogicalOr, OP_OR), ON(INTEGER, LogicalAnd, OP_AND),
    ON(FLOAT, FAdd, OP_FADD), ON(FLOAT, FSub, OP_FSUB), ON(FLOAT, FMul, OP_FMUL), ON(FLOAT, FDiv, OP_FDIV),
    ON(SHIFT, ShiftLeftLogical, OP_SHL), ON(SHIFT, ShiftRightLogical, OP_LSHR), ON(SHIFT, ShiftRightArithmetic, OP_ASHR),
    ON(CAST, ConvertFToU, OP_FPTOUI), ON(CAST, ConvertFToS, OP_FPTOSI), ON(CAST, ConvertUToF, OP_UITOFP),
    ON(CAST, ConvertSToF, OP_SITOFP), ON(RESIZE, UConvert, false), ON(RESIZE, SConvert, true), ON(RESIZE, FConvert, false),
#define INTEGERS(opcode, predicate) ON(COMPARISON, opcode, INT_##predicate)
    INTEGERS(IEqual, EQ), INTEGERS(INotEqual, NE), INTEGERS(LogicalEqual, EQ), INTEGERS(LogicalNotEqual, NE),
    INTEGERS(UGreaterThan, UGT), INTEGERS(UGreaterThanEqual, UGE), INTEGERS(ULessThan, ULT), INTEGERS(ULessThanEqual, ULE),
    INTEGERS(SGreaterThan, SGT), INTEGERS(SGreaterThanEqual, SGE), INTEGERS(SLessThan, SLT), INTEGERS(SLessThanEqual, SLE),
#define FLOATS(name, predicate) ON(COMPARISON, FOrd##name, FLOAT_O##predicate), ON(COMPARISON, FUnord##name, FLOAT_U##predicate)
    FLOATS(Equal, EQ), FLOATS(NotEqual, NE), FLOATS(LessThan, LT), FLOATS(LessThanEqual, LE), FLOATS(GreaterThan, GT),
    FLOATS(GreaterThanEqual, GE),
#undef FLOATS
#undef INTEGERS
#undef ON
};
// clang-format on

// A lane that is multiplied by a constant zero becomes zero, as in DXC. The passes do that only for a whole zero
// vector.
static DxValue *multiply_lanes(Shader *shader, DxValue *a, DxValue *b) {
    DxValue *lanes[MOST_LANES];
    for (uint32_t i = 0; i < lane_count(a->type); i++) {
        DxValue *left = lane_at(shader, a, i), *right = lane_at(shader, b, i);
        bool is_zero = is_dropped_product(shader, left, right) && dx_is_number(left) != dx_is_number(right);
        lanes[i] = is_zero ? dx_zero(left->type) : dx_arithmetic(shader->dx, OP_FMUL, FAST_MATH, left, right);
    }
    return from_lanes(lanes, lane_count(a->type));
}

DxValue *calculate(Shader *shader, DxOpcode opcode, DxValue *a, DxValue *b) {
    if (opcode == OP_FMUL && !is_precise(shader) && shader->options->is_from_hlsl && !shader->options->is_unoptimized)
        return multiply_lanes(shader, a, b);
    return dx_arithmetic(shader->dx, opcode, is_precise(shader) ? 0 : FAST_MATH, a, b);
}

DxValue *negated(Shader *shader, DxValue *value) {
    return calculate(shader, OP_FSUB, dx_real(value->type, -0.0), value);
}

// Only the low bits of the amount count. DXC masks the amount too, since drivers read the instruction as LLVM defines
// it.
DxValue *shifted(DxModule *dx, DxOpcode opcode, DxValue *value, DxValue *amount) {
    amount = dx_resize(dx, amount, value->type, false);
    return dx_binary(dx, opcode, value, dx_with_integer(dx, OP_AND, amount, dx_scalar_type(value->type)->width - 1));
}

// The remainder that has the divisor's sign.
static DxValue *modulo(DxModule *dx, DxValue *a, DxValue *b) {
    DxValue *rest = dx_binary(dx, OP_SREM, a, b);
    DxValue *signs_differ = dx_compare(dx, INT_SLT, dx_binary(dx, OP_XOR, rest, b), dx_zero(rest->type));
    DxValue *wraps = dx_binary(dx, OP_AND, dx_is_nonzero(dx, rest), signs_differ);
    return dx_select(dx, wraps, dx_binary(dx, OP_ADD, rest, b), rest);
}

static DxValue *translate_operation(Shader *shader, const Instruction *instruction, ArithmeticRow operation) {
    DxModule *dx = shader->dx;
    DxValue *a = operand(shader, instruction, 0);
    if (operation.form >= FORM_CAST) {
        DxType *type = type_for(shader, instruction->type);
        if (decoration_of(shader, instruction->result, SpvDecorationFPRoundingMode))
            return dxil_lacks(shader, "conversions that choose how they round");
        return operation.form == FORM_CAST ? dx_cast(dx, operation.code, a, type)
                                           : dx_resize(dx, a, type, operation.code);
    }
    DxValue *b = operand(shader, instruction, 1);
    switch (operation.form) {
    case FORM_FLOAT: return calculate(shader, operation.code, a, b);
    case FORM_SHIFT: return shifted(dx, operation.code, a, b);
    case FORM_COMPARISON: return dx_compare(dx, operation.code, a, b);
    default: return dx_binary(dx, operation.code, a, b);
    }
}

DxValue *translate_arithmetic(Shader *shader, const Instruction *instruction) {
    if (instruction->opcode < COUNT_OF(operations) && operations[instruction->opcode].form)
        return translate_operation(shader, instruction, operations[instruction->opcode]);
    switch (instruction->opcode) {
    case SpvOpSNegate: return dx_negate(shader->dx, operand(shader, instruction, 0));
    case SpvOpFNegate: return negated(shader, operand(shader, instruction, 0));
    case SpvOpNot:
    case SpvOpLogicalNot: return dx_not(shader->dx, operand(shader, instruction, 0));
    case SpvOpSMod: {
        DxValue *dividend = operand(shader, instruction, 0);
        return modulo(shader->dx, dividend, operand(shader, instruction, 1));
    }
    default: return NULL;
    }
}
