// Core instructions on constants. What SPIR-V leaves undefined is left to the device.
//
// Floats are computed in double and then rounded, which for one operation gives what the narrower type would.
#include "ir/passes/builder.h"

#include <math.h>

static bool fold_signed_division(uint32_t opcode, int64_t a, int64_t b, uint32_t width, uint64_t *result) {
    if (b == 0 || (b == -1 && a == signed_value(UINT64_C(1) << (width - 1), width)))
        return false;
    int64_t remainder = a % b;
    if (opcode == SpvOpSMod && remainder && (remainder < 0) != (b < 0))
        remainder += b;
    *result = (uint64_t)(opcode == SpvOpSDiv ? a / b : remainder);
    return true;
}

static uint64_t reverse_bits(uint64_t bits, uint32_t width) {
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

static bool fold_bit_field(uint32_t opcode, const LaneBits *lanes, uint64_t *result) {
    const uint64_t *bits = lanes->bits, *range = bits + (opcode == SpvOpBitFieldInsert ? 2 : 1);
    uint64_t offset = range[0], count = range[1];
    if (!count || count > lanes->width || offset > lanes->width - count)
        return false;
    uint64_t mask = truncate_bits(UINT64_MAX, (uint32_t)count) << offset, field = (bits[0] & mask) >> offset;
    if (opcode == SpvOpBitFieldInsert)
        *result = (bits[0] & ~mask) | (bits[1] << offset & mask);
    else
        *result = opcode == SpvOpBitFieldSExtract ? (uint64_t)signed_value(field, (uint32_t)count) : field;
    return true;
}

static bool fold_integer_to_float(const LaneBits *lanes, bool is_signed, uint64_t *result) {
    int64_t value = signed_value(lanes->bits[0], lanes->width);
    // Going through double would round a 64-bit integer twice.
    if (lanes->result.width == 32)
        *result = float_bits(is_signed ? (float)value : (float)lanes->bits[0], 32);
    else
        *result = float_bits(is_signed ? (double)value : (double)lanes->bits[0], lanes->result.width);
    return true;
}

static bool fold_integer(uint32_t opcode, const LaneBits *lanes, uint64_t *result) {
    uint64_t a = lanes->bits[0], b = lanes->bits[1], amount = b & (lanes->width - 1);
    int64_t signed_a = signed_value(a, lanes->width), signed_b = signed_value(b, lanes->width);
    switch (opcode) {
    case SpvOpIAdd: *result = a + b; return true;
    case SpvOpISub: *result = a - b; return true;
    case SpvOpIMul: *result = a * b; return true;
    case SpvOpSNegate: *result = -a; return true;
    case SpvOpUDiv: *result = b ? a / b : 0; return b != 0;
    case SpvOpUMod: *result = b ? a % b : 0; return b != 0;
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod: return fold_signed_division(opcode, signed_a, signed_b, lanes->width, result);
    case SpvOpShiftLeftLogical: *result = a << amount; return b < lanes->width;
    case SpvOpShiftRightLogical: *result = a >> amount; return b < lanes->width;
    case SpvOpShiftRightArithmetic: *result = (uint64_t)(signed_a >> amount); return b < lanes->width;
    case SpvOpNot:
    case SpvOpLogicalNot: *result = ~a; return true;
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr: *result = a | b; return true;
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd: *result = a & b; return true;
    case SpvOpBitwiseXor: *result = a ^ b; return true;
    case SpvOpBitCount: *result = (uint64_t)__builtin_popcountll(a); return true;
    case SpvOpBitReverse: *result = reverse_bits(a, lanes->width); return true;
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract: return fold_bit_field(opcode, lanes, result);
    case SpvOpIEqual:
    case SpvOpLogicalEqual: *result = a == b; return true;
    case SpvOpINotEqual:
    case SpvOpLogicalNotEqual: *result = a != b; return true;
    case SpvOpULessThan: *result = a < b; return true;
    case SpvOpULessThanEqual: *result = a <= b; return true;
    case SpvOpUGreaterThan: *result = a > b; return true;
    case SpvOpUGreaterThanEqual: *result = a >= b; return true;
    case SpvOpSLessThan: *result = signed_a < signed_b; return true;
    case SpvOpSLessThanEqual: *result = signed_a <= signed_b; return true;
    case SpvOpSGreaterThan: *result = signed_a > signed_b; return true;
    case SpvOpSGreaterThanEqual: *result = signed_a >= signed_b; return true;
    case SpvOpUConvert: *result = a; return true;
    case SpvOpSConvert: *result = (uint64_t)signed_a; return true;
    case SpvOpConvertUToF: return fold_integer_to_float(lanes, false, result);
    case SpvOpConvertSToF: return fold_integer_to_float(lanes, true, result);
    default: return false;
    }
}

// Each comparison has an ordered opcode, and after it an unordered one.
static bool compare_floats(uint32_t opcode, double a, double b) {
    uint32_t is_unordered = (opcode - SpvOpFOrdEqual) & 1;
    if (isnan(a) || isnan(b))
        return is_unordered;
    switch (opcode - is_unordered) {
    case SpvOpFOrdEqual: return a == b;
    case SpvOpFOrdNotEqual: return a != b;
    case SpvOpFOrdLessThan: return a < b;
    case SpvOpFOrdGreaterThan: return a > b;
    case SpvOpFOrdLessThanEqual: return a <= b;
    default: return a >= b;
    }
}

static bool fold_float_to_integer(double value, bool is_signed, uint32_t width, uint64_t *result) {
    double whole = trunc(value), limit = ldexp(1, (int)(width - is_signed));
    if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
        return false;
    *result = is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole;
    return true;
}

static double floored_remainder(double a, double b) {
    double remainder = fmod(a, b);
    return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

static bool fold_float(uint32_t opcode, const LaneBits *lanes, uint64_t *result) {
    double a = float_value(lanes->bits[0], lanes->width), b = float_value(lanes->bits[1], lanes->width), value = 0;
    switch (opcode) {
    case SpvOpFNegate: value = -a; break;
    case SpvOpFConvert: value = a; break;
    case SpvOpQuantizeToF16: value = fabs(a) < 0x1p-14 ? copysign(0, a) : float_value(float_bits(a, 16), 16); break;
    case SpvOpFAdd: value = a + b; break;
    case SpvOpFSub: value = a - b; break;
    case SpvOpFMul:
    case SpvOpVectorTimesScalar: value = a * b; break;
    case SpvOpFDiv: value = a / b; break;
    case SpvOpFRem:
    case SpvOpFMod:
        // A device's remainder is far from exact, and shaders feed it to hashes that magnify the difference.
        if (a != trunc(a) || b != trunc(b))
            return false;
        value = opcode == SpvOpFRem ? fmod(a, b) : floored_remainder(a, b);
        break;
    case SpvOpIsNan: *result = isnan(a) != 0; return true;
    case SpvOpIsInf: *result = isinf(a) != 0; return true;
    case SpvOpConvertFToS:
    case SpvOpConvertFToU: return fold_float_to_integer(a, opcode == SpvOpConvertFToS, lanes->result.width, result);
    default:
        *result = compare_floats(opcode, a, b);
        return opcode >= SpvOpFOrdEqual && opcode <= SpvOpFUnordGreaterThanEqual;
    }
    // The bits of a NaN would depend on the machine that compiles.
    *result = float_bits(isnan(value) ? NAN : value, lanes->result.width);
    return true;
}

bool fold_lanes(uint32_t opcode, const LaneBits *lanes, bool are_floats, uint64_t *result) {
    return (are_floats ? fold_float : fold_integer)(opcode, lanes, result);
}

static Id fold_bitcast(Module *module, Id type, const IrConstant *source) {
    uint32_t from = source->scalar.width, to = scalar_of(module, type).width, step = MIN(from, to);
    uint64_t bits[MOST_LANES] = {0};
    for (uint32_t bit = 0; bit < from * source->count; bit += step)
        bits[bit / to] |= truncate_bits(source->bits[bit / from] >> bit % from, step) << bit % to;
    return make_constant(module, type, bits);
}

static Id fold_reduction(Module *module, const Instruction *form, const IrConstant *operands) {
    uint32_t width = operands[0].scalar.width;
    uint64_t total = form->opcode == SpvOpAll;
    for (uint32_t i = 0; i < operands[0].count; i++) {
        uint64_t lane = operands[0].bits[i];
        if (form->opcode == SpvOpDot) {
            uint64_t product = float_bits(float_value(lane, width) * float_value(operands[1].bits[i], width), width);
            total = float_bits(float_value(total, width) + float_value(product, width), width);
        } else {
            total = form->opcode == SpvOpAll ? total & lane : total | lane;
        }
    }
    return make_constant(module, form->type, &total);
}

// What SPIR-V leaves undefined for some operands.
static bool is_partial(uint32_t opcode) {
    return (opcode >= SpvOpUDiv && opcode <= SpvOpSMod && opcode != SpvOpFDiv) ||
           (opcode >= SpvOpShiftRightLogical && opcode <= SpvOpShiftLeftLogical);
}

static Id fold(Module *module, const Instruction *form, bool takes_any_result) {
    IrConstant operands[MOST_FOLDED_OPERANDS] = {0};
    LaneBits lanes = {.result = scalar_of(module, form->type)};
    if (form->operand_count > MOST_FOLDED_OPERANDS || lanes.result.kind == SpvOpNop ||
        opcode_info(form->opcode)->literal_mask)
        return 0;
    for (uint32_t i = 0; i < form->operand_count; i++) {
        if (!read_constant(module, form->operands[i], &operands[i]))
            return 0;
    }
    if (form->opcode == SpvOpBitcast)
        return fold_bitcast(module, form->type, operands);
    if (form->opcode == SpvOpDot || form->opcode == SpvOpAny || form->opcode == SpvOpAll)
        return fold_reduction(module, form, operands);
    lanes.width = operands[0].scalar.width;
    uint64_t bits[MOST_LANES] = {0};
    for (uint32_t lane = 0; lane < operands[0].count; lane++) {
        for (uint32_t i = 0; i < form->operand_count; i++)
            lanes.bits[i] = operands[i].bits[operands[i].count > 1 ? lane : 0];
        if (!fold_lanes(form->opcode, &lanes, operands[0].scalar.kind == SpvOpTypeFloat, &bits[lane]) &&
            !takes_any_result)
            return 0;
    }
    return make_constant(module, form->type, bits);
}

Id fold_constants(Module *module, const Instruction *form) {
    return fold(module, form, false);
}

Id fold_even_if_undefined(Module *module, const Instruction *form) {
    return is_partial(form->opcode) ? fold(module, form, true) : 0;
}
