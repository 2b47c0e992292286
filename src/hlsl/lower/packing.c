// The intrinsics that pack numbers into words and take them out again.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/operation.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { BYTE_BITS = 8, WORD_BYTES = 4 };

// The four bytes of a word, as 32-bit numbers.
static Id unpack_bytes(Lowerer *lowerer, Id word, bool is_signed) {
    Type *bytes = type_vector(lowerer->types, scalar_integer(32, is_signed), WORD_BYTES),
         *scalar = scalar_type(lowerer, bytes->scalar);
    word = convert_value(lowerer, word, scalar_type(lowerer, SCALAR_UINT), scalar);
    Id parts[WORD_BYTES];
    for (uint32_t i = 0; i < WORD_BYTES; i++)
        parts[i] = emit(lowerer, is_signed ? SpvOpBitFieldSExtract : SpvOpBitFieldUExtract, scalar,
                        OPERANDS(word, constant_uint(lowerer, i * BYTE_BITS), constant_uint(lowerer, BYTE_BITS)));
    return from_components(lowerer, bytes, parts);
}

static Id pack_bytes(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    const Argument *argument = operation->arguments;
    Type *type = retyped(lowerer, argument->type, SCALAR_INT), *words = retyped(lowerer, type, SCALAR_UINT);
    Id value = convert_value(lowerer, argument->value, argument->type, type);
    bool clamps = operation->row->code, is_signed = operation->row->signed_code;
    if (clamps)
        value = emit_glsl(lowerer, GLSLstd450SClamp, type,
                          OPERANDS(value, constant_splat(lowerer, type, is_signed ? INT8_MIN : 0),
                                   constant_splat(lowerer, type, is_signed ? INT8_MAX : UINT8_MAX)));
    value = convert_value(lowerer, value, type, words);
    Id word = extract_component(lowerer, value, words, 0);
    for (uint32_t i = 1; i < WORD_BYTES; i++)
        word = emit(lowerer, SpvOpBitFieldInsert, operation->type,
                    OPERANDS(word, extract_component(lowerer, value, words, i), constant_uint(lowerer, i * BYTE_BITS),
                             constant_uint(lowerer, BYTE_BITS)));
    return word;
}

static Id dot_of_bytes(Lowerer *lowerer, Type *type, const Argument *arguments) {
    bool is_signed = scalar_info[type->scalar].is_signed;
    Id sum;
    if (lowerer->module->version >= SPIRV_1_6) {
        sum = emit(lowerer, is_signed ? SpvOpSDot : SpvOpUDot, type,
                   OPERANDS(arguments[0].value, arguments[1].value, SpvPackedVectorFormatPackedVectorFormat4x8Bit));
    } else {
        Id left = unpack_bytes(lowerer, arguments[0].value, is_signed),
           right = unpack_bytes(lowerer, arguments[1].value, is_signed);
        sum = dot_product(lowerer, type_vector(lowerer->types, type->scalar, WORD_BYTES), left, right);
    }
    return lower_binary(lowerer, TOKEN_PLUS, type, sum, arguments[2].value);
}

static Id dot_of_halves(Lowerer *lowerer, Type *type, const Argument *arguments) {
    Type *halves = arguments[0].type, *floats = retyped(lowerer, halves, SCALAR_FLOAT);
    Id products = convert_value(
        lowerer, lower_binary(lowerer, TOKEN_STAR, halves, arguments[0].value, arguments[1].value), halves, floats);
    Id first = extract_component(lowerer, products, floats, 0);
    Id sum = lower_binary(lowerer, TOKEN_PLUS, type, first, extract_component(lowerer, products, floats, 1));
    return lower_binary(lowerer, TOKEN_PLUS, type, sum, arguments[2].value);
}

// For each of four byte offsets into the source, the sum of its differences from the reference's non-zero bytes.
static Id masked_differences(Lowerer *lowerer, Type *type, const Argument *arguments) {
    Id reference = unpack_bytes(lowerer, arguments[0].value, false), sum = arguments[2].value;
    Id low = unpack_bytes(lowerer, extract_component(lowerer, arguments[1].value, arguments[1].type, 0), false);
    Id high = unpack_bytes(lowerer, extract_component(lowerer, arguments[1].value, arguments[1].type, 1), false);
    Id zero = constant_null(lowerer, type);
    for (uint32_t i = 0; i < WORD_BYTES; i++) {
        Id byte = splat(lowerer, extract_component(lowerer, reference, type, i), type);
        Id source = emit(lowerer, SpvOpVectorShuffle, type, OPERANDS(low, high, i, i + 1, i + 2, i + 3));
        Id distance =
            emit_glsl(lowerer, GLSLstd450SAbs, type, OPERANDS(lower_binary(lowerer, TOKEN_MINUS, type, byte, source)));
        Id is_masked = lower_binary(lowerer, TOKEN_EQUAL, type, byte, zero);
        sum = lower_binary(lowerer, TOKEN_PLUS, type, sum,
                           emit(lowerer, SpvOpSelect, type, OPERANDS(is_masked, zero, distance)));
    }
    return sum;
}

// Each pair of components is one number, the low half first.
static Id add_pairs(Lowerer *lowerer, Type *type, const Argument *arguments) {
    if (type->leaf_count % 2)
        reject(lowerer, "AddUint64 takes vectors of two or four components [add-uint64-size]");
    Type *word = scalar_type(lowerer, SCALAR_UINT);
    Id sum = lower_binary(lowerer, TOKEN_PLUS, type, arguments[0].value, arguments[1].value), carries[4];
    for (uint32_t i = 0; i < type->leaf_count; i += 2) {
        Id low = extract_component(lowerer, sum, type, i);
        Id wrapped =
            lower_binary(lowerer, TOKEN_LESS, word, low, extract_component(lowerer, arguments[0].value, type, i));
        carries[i] = constant_uint(lowerer, 0);
        carries[i + 1] = convert_value(lowerer, wrapped, scalar_type(lowerer, SCALAR_BOOL), word);
    }
    return lower_binary(lowerer, TOKEN_PLUS, type, sum, from_components(lowerer, type, carries));
}

// For the instructions that take one scalar at a time. `outputs` is for the two words of a double.
static Id convert_component(const Operation *operation, uint32_t index, Id outputs[2][4]) {
    Lowerer *lowerer = operation->lowerer;
    const Argument *arguments = operation->arguments;
    Type *floats = type_vector(lowerer->types, SCALAR_FLOAT, 2), *words = retyped(lowerer, floats, SCALAR_UINT);
    Id value = extract_component(lowerer, arguments[0].value, arguments[0].type, index);
    switch (operation->row->lowering) {
    case LOWER_FROM_HALF:
        return extract_component(lowerer, emit_glsl(lowerer, GLSLstd450UnpackHalf2x16, floats, OPERANDS(value)), floats,
                                 0);
    case LOWER_TO_HALF:
        value = emit_construct(lowerer, floats,
                               OPERANDS(value, constant_null(lowerer, scalar_type(lowerer, SCALAR_FLOAT))));
        return emit_glsl(lowerer, GLSLstd450PackHalf2x16, scalar_type(lowerer, SCALAR_UINT), OPERANDS(value));
    case LOWER_JOIN_DOUBLE:
        value = emit_construct(
            lowerer, words, OPERANDS(value, extract_component(lowerer, arguments[1].value, arguments[1].type, index)));
        return emit(lowerer, SpvOpBitcast, scalar_type(lowerer, SCALAR_DOUBLE), OPERANDS(value));
    default:
        value = emit(lowerer, SpvOpBitcast, words, OPERANDS(value));
        outputs[0][index] = extract_component(lowerer, value, words, 0);
        outputs[1][index] = extract_component(lowerer, value, words, 1);
        return 0;
    }
}

static Id convert_components(const Operation *operation) {
    Argument *arguments = operation->arguments;
    Id results[4], outputs[2][4];
    for (uint32_t i = 0; i < arguments[0].type->leaf_count; i++)
        results[i] = convert_component(operation, i, outputs);
    if (operation->row->lowering != LOWER_SPLIT_DOUBLE)
        return from_components(operation->lowerer, operation->type, results);
    for (uint32_t half = 0; half < 2; half++)
        arguments[1 + half].value = from_components(operation->lowerer, arguments[1 + half].type, outputs[half]);
    return 0;
}

Id lower_packing(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    Type *type = operation->type;
    bool moves_bytes = operation->row->lowering == LOWER_PACK || operation->row->lowering == LOWER_UNPACK;
    if (moves_bytes && lowerer->target->has_dxil_operations)
        require_model(operation, 6);
    switch (operation->row->lowering) {
    case LOWER_ADD_UINT64: return add_pairs(lowerer, type, operation->arguments);
    case LOWER_DOT_HALVES: return dot_of_halves(lowerer, type, operation->arguments);
    case LOWER_DOT_BYTES: return dot_of_bytes(lowerer, type, operation->arguments);
    case LOWER_MASKED_DIFFERENCES: return masked_differences(lowerer, type, operation->arguments);
    case LOWER_PACK: return pack_bytes(operation);
    case LOWER_UNPACK: {
        bool is_signed = scalar_info[type->scalar].is_signed;
        Id bytes = unpack_bytes(lowerer, operation->arguments[0].value, is_signed);
        return convert_value(lowerer, bytes, retyped(lowerer, type, scalar_integer(32, is_signed)), type);
    }
    default: return convert_components(operation);
    }
}
