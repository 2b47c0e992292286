// Operations on the bits of numbers: counts, fields, packing and wide products.
#include "dxil/shader.h"

#include <spirv/unified1/GLSL.std.450.h>

static uint32_t bits_of(LLVMTypeRef scalar) {
    LLVMTypeKind kind = LLVMGetTypeKind(scalar);
    return kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(scalar) : 16u << (kind - LLVMHalfTypeKind);
}

static LLVMTypeRef integer_type(const Shader *shader, uint32_t bits) {
    return LLVMIntTypeInContext(shader->ir->context, bits);
}

LLVMValueRef as_integer(const Shader *shader, LLVMValueRef scalar) {
    return LLVMBuildBitCast(shader->ir->builder, scalar, integer_type(shader, bits_of(LLVMTypeOf(scalar))), "");
}

static LLVMValueRef with_number(const Shader *shader, LLVMOpcode opcode, LLVMValueRef value, uint64_t number) {
    return LLVMBuildBinOp(shader->ir->builder, opcode, value, ir_integer(LLVMTypeOf(value), number), "");
}

static LLVMValueRef resized(const Shader *shader, LLVMValueRef value, LLVMTypeRef type, bool is_signed) {
    return LLVMBuildIntCast2(shader->ir->builder, value, type, is_signed, "");
}

// Part `index` of a scalar that is cut into parts of the type. Doubles have operations for this, which need no i64.
static LLVMValueRef cut(Shader *shader, LLVMValueRef whole, uint32_t index, LLVMTypeRef type) {
    uint32_t offset = index * bits_of(type);
    if (LLVMGetTypeKind(LLVMTypeOf(whole)) == LLVMDoubleTypeKind) {
        whole = ir_extract(shader->ir, dx_call(shader, DX_SPLIT_DOUBLE, LLVMTypeOf(whole), &whole, 1), offset / 32);
        offset %= 32;
    }
    LLVMValueRef shifted = with_number(shader, LLVMLShr, as_integer(shader, whole), offset);
    return LLVMBuildBitCast(shader->ir->builder, resized(shader, shifted, integer_type(shader, bits_of(type)), false),
                            type, "");
}

// Each part has `width` bits, in an integer that may be wider, and the first is the lowest.
static LLVMValueRef join(Shader *shader, const LLVMValueRef *parts, uint32_t width, LLVMTypeRef type) {
    LLVMBuilderRef builder = shader->ir->builder;
    if (LLVMGetTypeKind(type) == LLVMDoubleTypeKind) {
        LLVMValueRef low = join(shader, parts, width, shader->ir->i32);
        return dx_call(shader, DX_MAKE_DOUBLE, type,
                       VALUES(low, join(shader, parts + 32 / width, width, shader->ir->i32)));
    }
    LLVMTypeRef integer = integer_type(shader, bits_of(type));
    LLVMValueRef whole = LLVMConstNull(integer);
    for (uint32_t i = 0; i < bits_of(type) / width; i++) {
        LLVMValueRef part = resized(shader, as_integer(shader, parts[i]), integer, false);
        whole = LLVMBuildOr(builder, whole, with_number(shader, LLVMShl, part, (uint64_t)i * width), "");
    }
    return LLVMBuildBitCast(builder, whole, type, "");
}

LLVMValueRef from_words(Shader *shader, LLVMTypeRef type, LLVMValueRef low, LLVMValueRef high) {
    return join(shader, (LLVMValueRef[]){low, high}, 32, type);
}

void to_words(Shader *shader, LLVMValueRef value, LLVMValueRef words[2]) {
    for (uint32_t i = 0; i < 2; i++)
        words[i] = cut(shader, value, i, shader->ir->i32);
}

// NULL if the lanes stay as they are.
static LLVMValueRef regroup(Shader *shader, LLVMValueRef value, LLVMTypeRef type) {
    LLVMValueRef given[MOST_LANES], lanes[MOST_LANES];
    uint32_t from = lane_count(LLVMTypeOf(value)), to = lane_count(type);
    if (from == to)
        return NULL;
    for (uint32_t i = 0; i < from; i++)
        given[i] = lane_at(shader, value, i);
    for (uint32_t i = 0; i < to; i++)
        lanes[i] = to > from ? cut(shader, given[i / (to / from)], i % (to / from), ir_scalar_type(type))
                             : join(shader, given + (size_t)i * (from / to), bits_of(LLVMTypeOf(given[0])),
                                    ir_scalar_type(type));
    return from_lanes(shader, lanes, to);
}

// DXIL counts from the top.
LLVMValueRef highest_bit(Shader *shader, DxOperation operation, LLVMValueRef x) {
    Ir *ir = shader->ir;
    LLVMValueRef found = dx_call(shader, operation, LLVMTypeOf(x), &x, 1), none = LLVMConstAllOnes(ir->i32);
    LLVMValueRef position = LLVMBuildSub(ir->builder, ir_number(ir, bits_of(LLVMTypeOf(x)) - 1), found, "");
    return LLVMBuildSelect(ir->builder, LLVMBuildICmp(ir->builder, LLVMIntEQ, found, none, ""), none, position, "");
}

// DXIL takes a width modulo 32.
static LLVMValueRef on_field(Shader *shader, DxOperation operation, const LLVMValueRef *x) {
    Ir *ir = shader->ir;
    bool inserts = operation == DX_INSERT_BITS;
    LLVMValueRef width = resized(shader, x[2 + inserts], ir->i32, false),
                 offset = resized(shader, x[1 + inserts], ir->i32, false);
    if (LLVMTypeOf(x[0]) != ir->i32)
        return dxil_lacks(shader, "bit fields in other than 32 bits");
    LLVMValueRef part =
        dx_call(shader, operation, ir->i32, (LLVMValueRef[]){width, offset, x[inserts], x[0]}, 3 + inserts);
    LLVMValueRef is_whole = LLVMBuildICmp(ir->builder, LLVMIntEQ, width, ir_number(ir, 32), "");
    return LLVMBuildSelect(ir->builder, is_whole, x[inserts], part, "");
}

static LLVMValueRef core_lane(Shader *shader, const Instruction *instruction, const LLVMValueRef *x) {
    LLVMTypeRef result = ir_scalar_type(lift_type(&shader->lifter, instruction->type));
    switch (instruction->opcode) {
    case SpvOpBitCount: return resized(shader, dx_call(shader, DX_COUNT_BITS, LLVMTypeOf(x[0]), x, 1), result, false);
    case SpvOpBitReverse: return dx_call(shader, DX_REVERSE_BITS, result, x, 1);
    case SpvOpBitFieldInsert: return on_field(shader, DX_INSERT_BITS, x);
    case SpvOpBitFieldSExtract: return on_field(shader, DX_EXTRACT_SIGNED_BITS, x);
    case SpvOpBitFieldUExtract: return on_field(shader, DX_EXTRACT_BITS, x);
    default: return quantize_to_half(shader, x[0]);
    }
}

static LLVMValueRef first_bit_lane(Shader *shader, const Instruction *instruction, const LLVMValueRef *x) {
    uint32_t number = instruction->operands[1];
    LLVMValueRef found =
        number == GLSLstd450FindILsb
            ? dx_call(shader, DX_FIRST_BIT_LOW, LLVMTypeOf(x[0]), x, 1)
            : highest_bit(shader, number == GLSLstd450FindSMsb ? DX_FIRST_BIT_SIGNED_HIGH : DX_FIRST_BIT_HIGH, x[0]);
    return resized(shader, found, ir_scalar_type(lift_type(&shader->lifter, instruction->type)), true);
}

typedef struct Packing {
    uint32_t count;
    bool is_signed, is_half;
} Packing;

static double largest(Packing packing) {
    return (1u << (32 / packing.count - packing.is_signed)) - 1;
}

static LLVMValueRef pack(Shader *shader, Packing packing, LLVMValueRef vector) {
    LLVMBuilderRef builder = shader->ir->builder;
    LLVMTypeRef single = ir_scalar_type(LLVMTypeOf(vector));
    LLVMValueRef parts[4];
    for (uint32_t i = 0; i < packing.count; i++) {
        LLVMValueRef x = lane_at(shader, vector, i);
        if (packing.is_half) {
            parts[i] = dx_call(shader, DX_FLOAT_TO_HALF, NULL, &x, 1);
            continue;
        }
        x = dx_call(shader, DX_FMAX, single, VALUES(x, LLVMConstReal(single, packing.is_signed ? -1 : 0)));
        x = dx_call(shader, DX_FMIN, single, VALUES(x, LLVMConstReal(single, 1)));
        x = dx_call(shader, DX_ROUND_EVEN, single,
                    VALUES(LLVMBuildFMul(builder, x, LLVMConstReal(single, largest(packing)), "")));
        parts[i] = with_number(shader, LLVMAnd, LLVMBuildFPToSI(builder, x, shader->ir->i32, ""),
                               (1u << 32 / packing.count) - 1);
    }
    return join(shader, parts, 32 / packing.count, shader->ir->i32);
}

static LLVMValueRef unpack(Shader *shader, Packing packing, LLVMValueRef word) {
    LLVMBuilderRef builder = shader->ir->builder;
    LLVMTypeRef single = LLVMFloatTypeInContext(shader->ir->context);
    LLVMValueRef lanes[4];
    uint32_t width = 32 / packing.count;
    for (uint32_t i = 0; i < packing.count; i++) {
        if (packing.is_half) {
            lanes[i] = dx_call(shader, DX_HALF_TO_FLOAT, NULL,
                               VALUES(with_number(shader, LLVMLShr, word, (uint64_t)i * width)));
            continue;
        }
        LLVMValueRef top = with_number(shader, LLVMShl, word, 32 - (i + 1) * width);
        LLVMValueRef x = with_number(shader, packing.is_signed ? LLVMAShr : LLVMLShr, top, 32 - width);
        x = LLVMBuildFDiv(builder, LLVMBuildSIToFP(builder, x, single, ""), LLVMConstReal(single, largest(packing)),
                          "");
        lanes[i] = packing.is_signed ? dx_call(shader, DX_FMAX, single, VALUES(x, LLVMConstReal(single, -1))) : x;
    }
    return from_lanes(shader, lanes, packing.count);
}

static LLVMValueRef lift_glsl(Shader *shader, const Instruction *instruction) {
    LLVMValueRef x = operand(shader, instruction, 2);
    switch (instruction->operands[1]) {
    case GLSLstd450FindILsb:
    case GLSLstd450FindSMsb:
    case GLSLstd450FindUMsb: return map_lanes(shader, instruction, 2, first_bit_lane);
    case GLSLstd450PackSnorm4x8: return pack(shader, (Packing){4, true, false}, x);
    case GLSLstd450PackUnorm4x8: return pack(shader, (Packing){4, false, false}, x);
    case GLSLstd450PackSnorm2x16: return pack(shader, (Packing){2, true, false}, x);
    case GLSLstd450PackUnorm2x16: return pack(shader, (Packing){2, false, false}, x);
    case GLSLstd450PackHalf2x16: return pack(shader, (Packing){2, false, true}, x);
    case GLSLstd450UnpackSnorm4x8: return unpack(shader, (Packing){4, true, false}, x);
    case GLSLstd450UnpackUnorm4x8: return unpack(shader, (Packing){4, false, false}, x);
    case GLSLstd450UnpackSnorm2x16: return unpack(shader, (Packing){2, true, false}, x);
    case GLSLstd450UnpackUnorm2x16: return unpack(shader, (Packing){2, false, false}, x);
    case GLSLstd450UnpackHalf2x16: return unpack(shader, (Packing){2, false, true}, x);
    case GLSLstd450PackDouble2x32:
    case GLSLstd450UnpackDouble2x32: return regroup(shader, x, lift_type(&shader->lifter, instruction->type));
    default: return NULL;
    }
}

// The top half of a product, from products of half words, since not every device has 64-bit integers.
static LLVMValueRef high_product(const Shader *shader, LLVMValueRef a, LLVMValueRef b, bool is_signed) {
    LLVMBuilderRef builder = shader->ir->builder;
    uint32_t half = bits_of(ir_scalar_type(LLVMTypeOf(a))) / 2;
    uint64_t low_bits = (UINT64_C(1) << half) - 1;
    LLVMOpcode down = is_signed ? LLVMAShr : LLVMLShr;
    LLVMValueRef a_low = with_number(shader, LLVMAnd, a, low_bits), a_high = with_number(shader, down, a, half),
                 b_low = with_number(shader, LLVMAnd, b, low_bits), b_high = with_number(shader, down, b, half);
    LLVMValueRef carry = with_number(shader, LLVMLShr, LLVMBuildMul(builder, a_low, b_low, ""), half);
    LLVMValueRef first = LLVMBuildAdd(builder, LLVMBuildMul(builder, a_high, b_low, ""), carry, "");
    LLVMValueRef second = LLVMBuildMul(builder, a_low, b_high, "");
    second = LLVMBuildAdd(builder, second, with_number(shader, LLVMAnd, first, low_bits), "");
    LLVMValueRef top = LLVMBuildMul(builder, a_high, b_high, "");
    top = LLVMBuildAdd(builder, top, with_number(shader, down, first, half), "");
    return LLVMBuildAdd(builder, top, with_number(shader, down, second, half), "");
}

static LLVMValueRef lift_wide_result(Shader *shader, const Instruction *instruction) {
    LLVMBuilderRef builder = shader->ir->builder;
    SpvOp opcode = instruction->opcode;
    LLVMValueRef a = operand(shader, instruction, 0), b = operand(shader, instruction, 1), parts[2];
    bool adds = opcode == SpvOpIAddCarry, multiplies = !adds && opcode != SpvOpISubBorrow;
    parts[0] = LLVMBuildBinOp(builder, multiplies ? LLVMMul : adds ? LLVMAdd : LLVMSub, a, b, "");
    parts[1] = multiplies ? high_product(shader, a, b, opcode == SpvOpSMulExtended)
                          : LLVMBuildZExt(builder, LLVMBuildICmp(builder, LLVMIntULT, adds ? parts[0] : a, b, ""),
                                          LLVMTypeOf(a), "");
    return ir_compose(shader->ir, lift_type(&shader->lifter, instruction->type), parts);
}

LLVMValueRef lift_bits(Shader *shader, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpExtInst:
        return text_equal(instruction_set_of(&shader->lifter, instruction), "GLSL.std.450") &&
                       instruction->operand_count > 2
                   ? lift_glsl(shader, instruction)
                   : NULL;
    case SpvOpBitcast:
        return regroup(shader, operand(shader, instruction, 0), lift_type(&shader->lifter, instruction->type));
    case SpvOpBitCount:
    case SpvOpBitReverse:
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
    case SpvOpQuantizeToF16: return map_lanes(shader, instruction, 0, core_lane);
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended: return lift_wide_result(shader, instruction);
    default: return NULL;
    }
}
