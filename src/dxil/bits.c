// Operations on the bits of numbers: counts, fields, packing and wide products.
#include "dxil/shader.h"

#include <spirv/unified1/GLSL.std.450.h>

DxValue *as_integer(const Shader *shader, DxValue *scalar) {
    return dx_cast(shader->dx, OP_BITCAST, scalar, dx_integer_type(shader->dx, scalar->type->width));
}

// Part `index` of a scalar that is cut into parts of the type. Doubles have operations for this, which need no i64.
static DxValue *cut(Shader *shader, DxValue *whole, uint32_t index, DxType *type) {
    uint32_t offset = index * type->width;
    if (whole->type->kind == TYPE_DOUBLE) {
        whole = dx_extract(shader->dx, dx_call(shader, DX_SPLIT_DOUBLE, whole->type, &whole, 1), offset / 32);
        offset %= 32;
    }
    DxValue *low = dx_with_integer(shader->dx, OP_LSHR, as_integer(shader, whole), offset);
    return dx_cast(shader->dx, OP_BITCAST, dx_resize(shader->dx, low, dx_integer_type(shader->dx, type->width), false),
                   type);
}

// Each part has `width` bits, in an integer that may be wider, and the first is the lowest.
static DxValue *join(Shader *shader, DxValue *const *parts, uint32_t width, DxType *type) {
    DxModule *dx = shader->dx;
    if (type->kind == TYPE_DOUBLE) {
        DxValue *low = join(shader, parts, width, shader->dx->i32);
        return dx_call(shader, DX_MAKE_DOUBLE, type,
                       LIST(low, join(shader, parts + 32 / width, width, shader->dx->i32)));
    }
    DxType *integer = dx_integer_type(shader->dx, type->width);
    DxValue *whole = dx_zero(integer);
    for (uint32_t i = 0; i < type->width / width; i++) {
        DxValue *part = dx_resize(shader->dx, as_integer(shader, parts[i]), integer, false);
        whole = dx_binary(dx, OP_OR, whole, dx_with_integer(shader->dx, OP_SHL, part, (uint64_t)i * width));
    }
    return dx_cast(dx, OP_BITCAST, whole, type);
}

DxValue *from_words(Shader *shader, DxType *type, DxValue *low, DxValue *high) {
    return join(shader, (DxValue *[]){low, high}, 32, type);
}

void to_words(Shader *shader, DxValue *value, DxValue *words[2]) {
    for (uint32_t i = 0; i < 2; i++)
        words[i] = cut(shader, value, i, shader->dx->i32);
}

static DxValue *regroup(Shader *shader, DxValue *value, DxType *type) {
    DxValue *given[MOST_LANES], *lanes[MOST_LANES];
    uint32_t from = lane_count(value->type), to = lane_count(type);
    if (from == to)
        return dx_cast(shader->dx, OP_BITCAST, value, type);
    for (uint32_t i = 0; i < from; i++)
        given[i] = lane_at(shader, value, i);
    for (uint32_t i = 0; i < to; i++)
        lanes[i] = to > from
                       ? cut(shader, given[i / (to / from)], i % (to / from), dx_scalar_type(type))
                       : join(shader, given + (size_t)i * (from / to), given[0]->type->width, dx_scalar_type(type));
    return from_lanes(lanes, to);
}

// DXIL counts from the top.
DxValue *highest_bit(Shader *shader, DxOperation operation, DxValue *x) {
    DxModule *dx = shader->dx;
    DxValue *found = dx_call(shader, operation, x->type, &x, 1), *none = dx_all_ones(dx->i32);
    DxValue *position = dx_binary(dx, OP_SUB, dx_number(dx, x->type->width - 1), found);
    return dx_select(dx, dx_compare(dx, INT_EQ, found, none), none, position);
}

// DXIL's own operations on fields are not among those that DXC writes, and some readers lack them. A field may be
// empty, or as wide as its integer.
static DxValue *on_field(DxModule *dx, SpvOp opcode, DxValue *const *x) {
    DxType *type = x[0]->type;
    bool inserts = opcode == SpvOpBitFieldInsert;
    DxValue *offset = dx_resize(dx, x[1 + inserts], type, false), *width = dx_resize(dx, x[2 + inserts], type, false);
    DxValue *spare = dx_binary(dx, OP_SUB, dx_integer(type, type->width), width), *has_bits = dx_is_nonzero(dx, width);
    if (opcode == SpvOpBitFieldSExtract) {
        DxValue *top = shifted(dx, OP_SHL, x[0], dx_binary(dx, OP_SUB, spare, offset));
        return dx_select(dx, has_bits, shifted(dx, OP_ASHR, top, spare), dx_zero(type));
    }
    DxValue *mask = dx_select(dx, has_bits, shifted(dx, OP_LSHR, dx_all_ones(type), spare), dx_zero(type));
    if (!inserts)
        return dx_binary(dx, OP_AND, shifted(dx, OP_LSHR, x[0], offset), mask);
    DxValue *kept = dx_binary(dx, OP_AND, x[0], dx_not(dx, shifted(dx, OP_SHL, mask, offset)));
    return dx_binary(dx, OP_OR, kept, shifted(dx, OP_SHL, dx_binary(dx, OP_AND, x[1], mask), offset));
}

static DxValue *core_lane(Shader *shader, const Instruction *instruction, DxValue *const *x) {
    DxType *result = dx_scalar_type(type_for(shader, instruction->type));
    switch (instruction->opcode) {
    case SpvOpBitCount: return dx_resize(shader->dx, dx_call(shader, DX_COUNT_BITS, x[0]->type, x, 1), result, false);
    case SpvOpBitReverse: return dx_call(shader, DX_REVERSE_BITS, result, x, 1);
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract: return on_field(shader->dx, instruction->opcode, x);
    default: return quantize_to_half(shader, x[0]);
    }
}

static DxValue *first_bit_lane(Shader *shader, const Instruction *instruction, DxValue *const *x) {
    uint32_t number = instruction->operands[1];
    DxValue *found =
        number == GLSLstd450FindILsb
            ? dx_call(shader, DX_FIRST_BIT_LOW, x[0]->type, x, 1)
            : highest_bit(shader, number == GLSLstd450FindSMsb ? DX_FIRST_BIT_SIGNED_HIGH : DX_FIRST_BIT_HIGH, x[0]);
    return dx_resize(shader->dx, found, dx_scalar_type(type_for(shader, instruction->type)), true);
}

typedef struct Packing {
    uint32_t count;
    bool is_signed, is_half;
} Packing;

static double largest(Packing packing) {
    return (1u << (32 / packing.count - packing.is_signed)) - 1;
}

static DxValue *pack(Shader *shader, Packing packing, DxValue *vector) {
    DxModule *dx = shader->dx;
    DxType *single = dx_scalar_type(vector->type);
    DxValue *parts[4];
    for (uint32_t i = 0; i < packing.count; i++) {
        DxValue *x = lane_at(shader, vector, i);
        if (packing.is_half) {
            parts[i] = dx_call(shader, DX_FLOAT_TO_HALF, NULL, &x, 1);
            continue;
        }
        x = dx_call(shader, DX_FMAX, single, LIST(x, dx_real(single, packing.is_signed ? -1 : 0)));
        x = dx_call(shader, DX_FMIN, single, LIST(x, dx_real(single, 1)));
        x = dx_call(shader, DX_ROUND_EVEN, single, LIST(dx_binary(dx, OP_FMUL, x, dx_real(single, largest(packing)))));
        parts[i] = dx_with_integer(shader->dx, OP_AND, dx_cast(dx, OP_FPTOSI, x, shader->dx->i32),
                                   (1u << 32 / packing.count) - 1);
    }
    return join(shader, parts, 32 / packing.count, shader->dx->i32);
}

static DxValue *unpack(Shader *shader, Packing packing, DxValue *word) {
    DxModule *dx = shader->dx;
    DxType *single = shader->dx->f32;
    DxValue *lanes[4];
    uint32_t width = 32 / packing.count;
    for (uint32_t i = 0; i < packing.count; i++) {
        if (packing.is_half) {
            lanes[i] = dx_call(shader, DX_HALF_TO_FLOAT, NULL,
                               LIST(dx_with_integer(shader->dx, OP_LSHR, word, (uint64_t)i * width)));
            continue;
        }
        DxValue *top = dx_with_integer(shader->dx, OP_SHL, word, 32 - (i + 1) * width);
        DxValue *x = dx_with_integer(shader->dx, packing.is_signed ? OP_ASHR : OP_LSHR, top, 32 - width);
        x = dx_binary(dx, OP_FDIV, dx_cast(dx, OP_SITOFP, x, single), dx_real(single, largest(packing)));
        lanes[i] = packing.is_signed ? dx_call(shader, DX_FMAX, single, LIST(x, dx_real(single, -1))) : x;
    }
    return from_lanes(lanes, packing.count);
}

static DxValue *translate_glsl(Shader *shader, const Instruction *instruction) {
    DxValue *x = operand(shader, instruction, 2);
    switch (instruction->operands[1]) {
    case GLSLstd450FindILsb:
    case GLSLstd450FindSMsb:
    case GLSLstd450FindUMsb: return map_lanes(shader, instruction, 2, first_bit_lane);
    case GLSLstd450PackSnorm4x8: return pack(shader, (Packing){.count = 4, .is_signed = true}, x);
    case GLSLstd450PackUnorm4x8: return pack(shader, (Packing){.count = 4}, x);
    case GLSLstd450PackSnorm2x16: return pack(shader, (Packing){.count = 2, .is_signed = true}, x);
    case GLSLstd450PackUnorm2x16: return pack(shader, (Packing){.count = 2}, x);
    case GLSLstd450PackHalf2x16: return pack(shader, (Packing){.count = 2, .is_half = true}, x);
    case GLSLstd450UnpackSnorm4x8: return unpack(shader, (Packing){.count = 4, .is_signed = true}, x);
    case GLSLstd450UnpackUnorm4x8: return unpack(shader, (Packing){.count = 4}, x);
    case GLSLstd450UnpackSnorm2x16: return unpack(shader, (Packing){.count = 2, .is_signed = true}, x);
    case GLSLstd450UnpackUnorm2x16: return unpack(shader, (Packing){.count = 2}, x);
    case GLSLstd450UnpackHalf2x16: return unpack(shader, (Packing){.count = 2, .is_half = true}, x);
    case GLSLstd450PackDouble2x32:
    case GLSLstd450UnpackDouble2x32: return regroup(shader, x, type_for(shader, instruction->type));
    default: return NULL;
    }
}

// The top half of a product, from products of half words, since not every device has 64-bit integers.
static DxValue *high_product(const Shader *shader, DxValue *a, DxValue *b, bool is_signed) {
    DxModule *dx = shader->dx;
    uint32_t half = dx_scalar_type(a->type)->width / 2;
    uint64_t low_bits = (UINT64_C(1) << half) - 1;
    DxOpcode down = is_signed ? OP_ASHR : OP_LSHR;
    DxValue *a_low = dx_with_integer(shader->dx, OP_AND, a, low_bits),
            *a_high = dx_with_integer(shader->dx, down, a, half),
            *b_low = dx_with_integer(shader->dx, OP_AND, b, low_bits),
            *b_high = dx_with_integer(shader->dx, down, b, half);
    DxValue *carry = dx_with_integer(shader->dx, OP_LSHR, dx_binary(dx, OP_MUL, a_low, b_low), half);
    DxValue *first = dx_binary(dx, OP_ADD, dx_binary(dx, OP_MUL, a_high, b_low), carry);
    DxValue *second = dx_binary(dx, OP_MUL, a_low, b_high);
    second = dx_binary(dx, OP_ADD, second, dx_with_integer(shader->dx, OP_AND, first, low_bits));
    DxValue *top = dx_binary(dx, OP_MUL, a_high, b_high);
    top = dx_binary(dx, OP_ADD, top, dx_with_integer(shader->dx, down, first, half));
    return dx_binary(dx, OP_ADD, top, dx_with_integer(shader->dx, down, second, half));
}

static DxValue *translate_wide_result(Shader *shader, const Instruction *instruction) {
    DxModule *dx = shader->dx;
    SpvOp opcode = instruction->opcode;
    DxValue *a = operand(shader, instruction, 0), *b = operand(shader, instruction, 1), *parts[2];
    bool adds = opcode == SpvOpIAddCarry, multiplies = !adds && opcode != SpvOpISubBorrow;
    parts[0] = dx_binary(dx, multiplies ? OP_MUL : adds ? OP_ADD : OP_SUB, a, b);
    parts[1] = multiplies ? high_product(shader, a, b, opcode == SpvOpSMulExtended)
                          : dx_cast(dx, OP_ZEXT, dx_compare(dx, INT_ULT, adds ? parts[0] : a, b), a->type);
    return dx_compose(type_for(shader, instruction->type), parts);
}

DxValue *translate_bits(Shader *shader, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpExtInst:
        return is_of_set(shader, instruction, SET_GLSL) && instruction->operand_count > 2
                   ? translate_glsl(shader, instruction)
                   : NULL;
    case SpvOpBitcast: return regroup(shader, operand(shader, instruction, 0), type_for(shader, instruction->type));
    case SpvOpBitCount:
    case SpvOpBitReverse:
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
    case SpvOpQuantizeToF16: return map_lanes(shader, instruction, 0, core_lane);
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended: return translate_wide_result(shader, instruction);
    default: return NULL;
    }
}
