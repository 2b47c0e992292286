// Instructions that need not be made. Constants are computed as the passes compute them, and where SPIR-V leaves a
// result undefined, as Direct3D defines it.
#include "dxil/module/builder.h"
#include "ir/passes/numbers.h"

#include <math.h>

static const SpvOp counterparts[] = {
#define ROW(name, spelling, code, counterpart) [OP_##name] = SpvOp##counterpart,
    DX_ARITHMETIC(ROW)
#undef ROW
};

// clang-format off
static const SpvOp comparisons[INT_SLE + 1] = {
#define BOTH(name, counterpart) [FLOAT_O##name] = SpvOpFOrd##counterpart, [FLOAT_U##name] = SpvOpFUnord##counterpart
    BOTH(EQ, Equal), BOTH(NE, NotEqual), BOTH(GT, GreaterThan), BOTH(GE, GreaterThanEqual), BOTH(LT, LessThan),
    BOTH(LE, LessThanEqual),
#undef BOTH
    [INT_EQ] = SpvOpIEqual, SpvOpINotEqual, SpvOpUGreaterThan, SpvOpUGreaterThanEqual, SpvOpULessThan,
    SpvOpULessThanEqual, SpvOpSGreaterThan, SpvOpSGreaterThanEqual, SpvOpSLessThan, SpvOpSLessThanEqual};
// clang-format on

// The result of converting a float that is outside the integer's range: the nearest limit, or 0 for a NaN.
static DxValue *clamped(const DxValue *conversion) {
    double number = dx_real_of(conversion->operands[0]);
    uint64_t sign = conversion->opcode == OP_FPTOSI ? UINT64_C(1) << (conversion->type->width - 1) : 0;
    return dx_integer(conversion->type, isnan(number) ? 0 : number < 0 ? sign : sign - 1);
}

static DxValue *fold_constants(const DxValue *form) {
    const DxValue *first = form->operands[0];
    LaneBits lanes = {.width = first->type->width, .result.width = form->type->width};
    for (uint32_t i = 0; i < form->count; i++) {
        if (!dx_is_number(form->operands[i]))
            return NULL;
        lanes.bits[i] = form->operands[i]->bits;
    }
    uint64_t bits = first->bits;
    SpvOp opcode = form->opcode == OP_COMPARE ? comparisons[form->detail] : counterparts[form->opcode];
    if (form->opcode == OP_BITCAST || fold_lanes(opcode, &lanes, dx_is_float(first->type), &bits))
        return dx_integer(form->type, bits);
    return form->opcode == OP_FPTOSI || form->opcode == OP_FPTOUI ? clamped(form) : NULL;
}

// Without a sign, Direct3D gives all ones for a divisor of zero, but where DXC folds, it gives zero.
DxValue *dx_fold_division(const DxValue *division) {
    DxValue *dividend = dx_operand(division, 0), *divisor = dx_operand(division, 1);
    DxType *type = division->type;
    bool is_signed = division->opcode == OP_SDIV || division->opcode == OP_SREM;
    bool overflows =
        is_signed && divisor == dx_all_ones(type) && dividend == dx_integer(type, UINT64_C(1) << (type->width - 1));
    if (!dx_is_zero(divisor) && !overflows)
        return NULL;
    return is_signed || dx_is_constant(dividend) ? dx_zero(type) : dx_all_ones(type);
}

// The bits that may be set, as far as the instruction alone tells.
static uint64_t possible_bits(const DxValue *value) {
    uint64_t all = truncate_bits(UINT64_MAX, value->type->width);
    if (value->opcode == OP_ZEXT)
        return truncate_bits(UINT64_MAX, dx_operand(value, 0)->type->width);
    if ((value->opcode != OP_AND && value->opcode != OP_LSHR) || !dx_is_number(dx_operand(value, 1)))
        return all;
    return value->opcode == OP_AND ? value->operands[1]->bits : all >> value->operands[1]->bits;
}

// An index and an offset that is added to it make one sum.
static DxValue *fold_sum(DxModule *dx, const DxValue *a, const DxValue *b) {
    if (a->opcode != OP_ADD || !dx_is_number(dx_operand(a, 1)))
        return NULL;
    return dx_with_integer(dx, OP_ADD, dx_operand(a, 0), a->operands[1]->bits + b->bits);
}

static DxValue *fold_with_integer(DxModule *dx, DxOpcode opcode, DxValue *a, DxValue *b) {
    switch (opcode) {
    case OP_ADD: return b->bits ? fold_sum(dx, a, b) : a;
    case OP_MUL: return b->bits == 1 ? a : b->bits ? NULL : b;
    case OP_SDIV: return dx_signed_of(b) == -1 ? dx_negate(dx, a) : b->bits == 1 ? a : NULL;
    case OP_UDIV: return b->bits == 1 ? a : NULL;
    case OP_SREM: return b->bits == 1 || dx_signed_of(b) == -1 ? dx_zero(a->type) : NULL;
    case OP_UREM: return b->bits == 1 ? dx_zero(a->type) : NULL;
    case OP_AND: return !b->bits ? b : possible_bits(a) & ~b->bits ? NULL : a;
    case OP_OR: return !b->bits ? a : dx_signed_of(b) == -1 ? b : NULL;
    default: return b->bits ? NULL : a;
    }
}

// Only fast arithmetic may lose the sign of a zero.
static DxValue *fold_with_float(const DxValue *form, DxValue *a, const DxValue *b) {
    if (form->opcode == OP_FMUL || form->opcode == OP_FDIV)
        return dx_real_of(b) == 1 ? a : NULL;
    return form->opcode != OP_FREM && form->bits == FAST_MATH && dx_real_of(b) == 0 ? a : NULL;
}

static DxValue *fold_binary(DxModule *dx, const DxValue *form) {
    DxOpcode opcode = form->opcode;
    DxValue *a = form->operands[0], *b = form->operands[1];
    DxValue *quotient = opcode >= OP_UDIV && opcode <= OP_SREM ? dx_fold_division(form) : NULL;
    if (quotient)
        return quotient;
    if (dx_is_number(b))
        return opcode >= OP_FADD ? fold_with_float(form, a, b) : fold_with_integer(dx, opcode, a, b);
    if (dx_is_number(a) && (opcode == OP_ADD || opcode == OP_MUL || (opcode >= OP_AND && opcode <= OP_XOR)))
        return fold_with_integer(dx, opcode, b, a);
    if (dx_is_number(a) && (opcode == OP_FADD || opcode == OP_FMUL))
        return fold_with_float(form, b, a);
    return a == b && (opcode == OP_AND || opcode == OP_OR) ? a : NULL;
}

// Bools and narrow numbers are widened on their way to memory, and narrowed again after it.
static DxValue *fold_round_trip(const DxValue *form) {
    const DxValue *inner = form->operands[0];
    bool is_test = form->opcode == OP_COMPARE && form->detail == INT_NE && dx_is_zero(form->operands[1]);
    bool undoes = (inner->opcode == OP_ZEXT && (is_test || form->opcode == OP_TRUNC)) ||
                  (inner->opcode == OP_SEXT && form->opcode == OP_TRUNC) ||
                  (inner->opcode == OP_FPEXT && form->opcode == OP_FPTRUNC) ||
                  (inner->opcode == OP_BITCAST && form->opcode == OP_BITCAST);
    return undoes && dx_operand(inner, 0)->type == form->type ? inner->operands[0] : NULL;
}

// A choice between literals is made in 64 bits, which a shader should not come to need for that alone.
static DxValue *fold_comparison(DxModule *dx, const DxValue *form) {
    const DxValue *choice = form->operands[0];
    DxValue *other = form->operands[1];
    if (dx_is_zero(other) && (form->detail == INT_UGE || form->detail == INT_ULT))
        return dx_integer(dx->i1, form->detail == INT_UGE);
    if (choice->opcode != OP_SELECT || !dx_is_number(other) || !dx_is_number(dx_operand(choice, 1)) ||
        !dx_is_number(dx_operand(choice, 2)))
        return fold_round_trip(form);
    DxValue *if_true = dx_compare(dx, form->detail, choice->operands[1], other);
    return dx_select(dx, dx_operand(choice, 0), if_true, dx_compare(dx, form->detail, choice->operands[2], other));
}

static DxValue *fold_select(DxValue *condition, DxValue *if_true, DxValue *if_false) {
    if (dx_is_number(condition) || if_true == if_false)
        return dx_is_zero(condition) ? if_false : if_true;
    bool is_condition = if_true->type == condition->type && dx_is_number(if_true) && dx_is_zero(if_false);
    return is_condition ? condition : NULL;
}

DxValue *dx_fold(DxModule *dx, const DxValue *form) {
    if (form->opcode == OP_SELECT)
        return fold_select(form->operands[0], form->operands[1], form->operands[2]);
    DxValue *constant = fold_constants(form);
    if (constant)
        return constant;
    return dx_is_binary(form->opcode)   ? fold_binary(dx, form)
           : form->opcode == OP_COMPARE ? fold_comparison(dx, form)
                                        : fold_round_trip(form);
}

void dx_fold_again(DxModule *dx) {
    DX_EACH_INSTRUCTION(instruction, dx->function) {
        if (instruction->opcode > OP_SELECT)
            continue;
        for (uint32_t i = 0; i < instruction->count; i++)
            dx_operand(instruction, i);
        dx_move_before(dx, instruction);
        DxValue *folded = dx_fold(dx, instruction);
        if (folded)
            dx_replace(instruction, folded);
    }
}
