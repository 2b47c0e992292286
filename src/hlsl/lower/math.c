// The mathematical intrinsics.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/operation.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

#include <spirv/unified1/GLSL.std.450.h>

Id reduce_bools(Lowerer *lowerer, Id value, Type *type, bool all) {
    Type *boolean = scalar_type(lowerer, SCALAR_BOOL);
    if (type_is_full_matrix(type)) {
        Type *row = row_type(lowerer, type);
        Id combined = emit_extract(lowerer, row, value, 0);
        for (uint32_t i = 1; i < type->rows; i++)
            combined =
                lower_binary(lowerer, all ? TOKEN_AND : TOKEN_OR, row, combined, emit_extract(lowerer, row, value, i));
        return reduce_bools(lowerer, combined, row, all);
    }
    return type->leaf_count == 1 ? value : emit(lowerer, all ? SpvOpAll : SpvOpAny, boolean, OPERANDS(value));
}

Id dot_product(Lowerer *lowerer, Type *type, Id left, Id right) {
    Type *scalar = scalar_type(lowerer, type->scalar);
    if (scalar_is_float(type->scalar) && type->leaf_count > 1)
        return emit(lowerer, SpvOpDot, scalar, OPERANDS(left, right));
    Id products = lower_binary(lowerer, TOKEN_STAR, type, left, right),
       sum = extract_component(lowerer, products, type, 0);
    for (uint32_t i = 1; i < type->leaf_count; i++)
        sum = lower_binary(lowerer, TOKEN_PLUS, scalar, sum, extract_component(lowerer, products, type, i));
    return sum;
}

Id transpose_value(Lowerer *lowerer, Id value, Type *type) {
    Type *result = type_numeric(lowerer->types, type->scalar, TYPE_MATRIX, type->columns, type->rows);
    if (!type_is_full_matrix(type))
        return value;
    if (scalar_is_float(type->scalar))
        return emit(lowerer, SpvOpTranspose, result, OPERANDS(value));
    Id components[16];
    for (uint32_t i = 0; i < type->leaf_count; i++)
        components[i] = extract_component(lowerer, value, type, i % type->rows * type->columns + i / type->rows);
    return from_components(lowerer, result, components);
}

// `count` components, from `first` on at intervals of `step`.
static Id slice(Lowerer *lowerer, const Argument *matrix, uint32_t first, uint32_t step, uint32_t count) {
    Id components[4];
    for (uint32_t i = 0; i < count; i++)
        components[i] = extract_component(lowerer, matrix->value, matrix->type, first + i * step);
    return from_components(lowerer, type_vector(lowerer->types, matrix->type->scalar, count), components);
}

static Id scale(Lowerer *lowerer, Type *type, Id value, Id factor) {
    if (!scalar_is_float(type->scalar) || type->leaf_count == 1)
        return lower_binary(lowerer, TOKEN_STAR, type, value, splat(lowerer, factor, type));
    return emit(lowerer, type_is_full_matrix(type) ? SpvOpMatrixTimesScalar : SpvOpVectorTimesScalar, type,
                OPERANDS(value, factor));
}

// SPIR-V's matrices are the transposes of HLSL's, so the operands change sides.
static Id lower_product(Lowerer *lowerer, Type *type, const Argument *left, const Argument *right) {
    if (left->type->kind == TYPE_SCALAR || right->type->kind == TYPE_SCALAR)
        return left->type->kind == TYPE_SCALAR ? scale(lowerer, type, right->value, left->value)
                                               : scale(lowerer, type, left->value, right->value);
    uint32_t inner = left->type->columns, rows = left->type->rows, columns = right->type->leaf_count / inner;
    bool is_left_full = type_is_full_matrix(left->type), is_right_full = type_is_full_matrix(right->type);
    if (scalar_is_float(type->scalar) && (is_left_full || is_right_full)) {
        SpvOp opcode = !is_left_full    ? SpvOpMatrixTimesVector
                       : !is_right_full ? SpvOpVectorTimesMatrix
                                        : SpvOpMatrixTimesMatrix;
        return emit(lowerer, opcode, type, OPERANDS(right->value, left->value));
    }
    Id components[16];
    for (uint32_t i = 0; i < rows * columns; i++) {
        Id row = slice(lowerer, left, i / columns * inner, 1, inner),
           column = slice(lowerer, right, i % columns, columns, inner);
        components[i] = dot_product(lowerer, type_vector(lowerer->types, type->scalar, inner), row, column);
    }
    return from_components(lowerer, type, components);
}

static Id call_glsl(const Operation *operation, uint32_t instruction) {
    Id operands[3];
    for (uint32_t i = 0; i < operation->count; i++)
        operands[i] = operation->arguments[i].value;
    return instruction ? emit_glsl(operation->lowerer, instruction, operation->type, operands, operation->count)
                       : operands[0];
}

static Id lower_class_test(Lowerer *lowerer, SpvOp test, Type *result, const Argument *argument) {
    Type *type = argument->type;
    if (test == SpvOpIsNan || test == SpvOpIsInf)
        return emit(lowerer, test, result, OPERANDS(argument->value));
    // OpIsFinite and OpIsNormal are only for kernels, so the exponent's bits are tested.
    bool is_half = scalar_info[type->scalar].bits == 16;
    Type *bits = retyped(lowerer, type, is_half ? SCALAR_UINT16 : SCALAR_UINT);
    Id all_ones = constant_bits(lowerer, bits, is_half ? 0x7c00 : 0x7f800000);
    Id value =
        is_half ? argument->value : convert_value(lowerer, argument->value, type, retyped(lowerer, type, SCALAR_FLOAT));
    Id exponent =
        lower_binary(lowerer, TOKEN_AMPERSAND, bits, emit(lowerer, SpvOpBitcast, bits, OPERANDS(value)), all_ones);
    Id is_finite = lower_binary(lowerer, TOKEN_NOT_EQUAL, bits, exponent, all_ones);
    if (test == SpvOpIsFinite)
        return is_finite;
    return lower_binary(lowerer, TOKEN_AND, result, is_finite, convert_value(lowerer, exponent, bits, result));
}

static Id lower_derivative(Lowerer *lowerer, SpvOp opcode, Type *type, Id value) {
    Type *wide = scalar_info[type->scalar].bits == 32 ? type : retyped(lowerer, type, SCALAR_FLOAT);
    return convert_value(lowerer, emit(lowerer, opcode, wide, OPERANDS(convert_value(lowerer, value, type, wide))),
                         wide, type);
}

// For the instructions that give a pair: the first part is the result, and the second the out parameter.
static Id lower_pair(Lowerer *lowerer, uint32_t instruction, Type *type, Type *second, Argument *arguments) {
    Id pair = module_intern(lowerer->module, SpvOpTypeStruct, 0,
                            OPERANDS(lower_type(lowerer, type), lower_type(lowerer, second)));
    Id both = emit_glsl_raw(lowerer, instruction, pair, OPERANDS(arguments[0].value));
    arguments[1].value = convert_value(lowerer, emit_extract(lowerer, second, both, 1), second, type);
    return emit_extract(lowerer, type, both, 0);
}

static Id lower_lighting(Lowerer *lowerer, Type *type, const Argument *arguments) {
    Type *scalar = arguments[0].type;
    Id zero = constant_null(lowerer, scalar), one = constant_splat(lowerer, scalar, 1);
    Id faces_away = lower_binary(lowerer, TOKEN_LESS, scalar, arguments[0].value, zero);
    Id diffuse = lowerer->target->nan_is_unequal
                     ? emit(lowerer, SpvOpSelect, scalar, OPERANDS(faces_away, zero, arguments[0].value))
                     : emit_glsl(lowerer, GLSLstd450FMax, scalar, OPERANDS(zero, arguments[0].value));
    Id is_dark = lower_binary(lowerer, TOKEN_OR, scalar_type(lowerer, SCALAR_BOOL), faces_away,
                              lower_binary(lowerer, TOKEN_LESS, scalar, arguments[1].value, zero));
    Id specular = emit_glsl(lowerer, GLSLstd450Pow, scalar, OPERANDS(arguments[1].value, arguments[2].value));
    return emit_construct(
        lowerer, type,
        OPERANDS(one, diffuse, emit(lowerer, SpvOpSelect, scalar, OPERANDS(is_dark, zero, specular)), one));
}

static Id lower_distance_vector(Lowerer *lowerer, Type *type, Id first, Id second) {
    Id one = constant_splat(lowerer, scalar_type(lowerer, type->scalar), 1);
    Id y = extract_component(lowerer, lower_binary(lowerer, TOKEN_STAR, type, first, second), type, 1);
    Id z = extract_component(lowerer, first, type, 2);
    return emit_construct(lowerer, type, OPERANDS(one, y, z, extract_component(lowerer, second, type, 3)));
}

static Id lower_multiply_add(const Operation *operation) {
    Lowerer *lowerer = operation->lowerer;
    Type *type = operation->type;
    const Argument *arguments = operation->arguments;
    if (scalar_is_float(type->scalar))
        return call_glsl(operation, GLSLstd450Fma);
    return lower_binary(lowerer, TOKEN_PLUS, type,
                        lower_binary(lowerer, TOKEN_STAR, type, arguments[0].value, arguments[1].value),
                        arguments[2].value);
}

static Id lower_sign(Lowerer *lowerer, Type *type, const Argument *argument) {
    Type *own = argument->type;
    if (!scalar_info[own->scalar].is_signed) {
        Type *test = retyped(lowerer, own, SCALAR_BOOL);
        return convert_value(lowerer, convert_value(lowerer, argument->value, own, test), test, type);
    }
    Id sign = emit_glsl(lowerer, scalar_is_float(own->scalar) ? GLSLstd450FSign : GLSLstd450SSign, own,
                        OPERANDS(argument->value));
    return convert_value(lowerer, sign, own, type);
}

static Id lower_color_to_bytes(Lowerer *lowerer, Type *type, const Argument *color) {
    Id swapped = emit(lowerer, SpvOpVectorShuffle, color->type, OPERANDS(color->value, color->value, 2, 1, 0, 3));
    Id scaled = lower_binary(lowerer, TOKEN_STAR, color->type, swapped,
                             constant_splat(lowerer, color->type, lowerer->target->byte_scale));
    return convert_value(lowerer, scaled, color->type, type);
}

// Only a branch can choose between descriptors.
static Id choose_sampler(Lowerer *lowerer, Type *type, const Argument *arguments) {
    Place chosen = new_local(lowerer, type, NULL);
    store(lowerer, chosen, arguments[2].value);
    Label merge = begin_if(lowerer, arguments[0].value);
    store(lowerer, chosen, arguments[1].value);
    end_if(lowerer, &merge);
    return load(lowerer, chosen);
}

Id lower_math(const Operation *operation) {
    const double log10_of_2 = 0.30102999566398120;
    Lowerer *lowerer = operation->lowerer;
    const Intrinsic *row = operation->row;
    Argument *arguments = operation->arguments;
    Type *type = operation->type, *own = arguments[0].type;
    Id value = arguments[0].value;
    switch (row->lowering) {
    case LOWER_GLSL: return call_glsl(operation, code_for(row, own->scalar));
    case LOWER_OPCODE: return emit_with_arguments(operation, code_for(row, own->scalar), NULL, 0, 0);
    case LOWER_MIN_MAX:
        return call_glsl(operation, lowerer->options->finite_math && scalar_is_float(own->scalar)
                                        ? row->detail
                                        : code_for(row, own->scalar));
    case LOWER_LOG10:
        return lower_binary(lowerer, TOKEN_STAR, type, call_glsl(operation, GLSLstd450Log2),
                            constant_splat(lowerer, type, log10_of_2));
    case LOWER_ANY_ALL: return reduce_bools(lowerer, value, own, row->code == SpvOpAll);
    case LOWER_BITCAST: return emit_bitcast(lowerer, value, type);
    case LOWER_CLASSIFY: return lower_class_test(lowerer, row->code, type, arguments);
    case LOWER_COLOR_TO_BYTES: return lower_color_to_bytes(lowerer, type, arguments);
    case LOWER_BITS: return lower_bits(lowerer, row->code, type, arguments);
    case LOWER_FIRST_BIT: return lower_first_bit(lowerer, code_for(row, own->scalar), type, arguments[0]);
    case LOWER_DERIVATIVE: return lower_derivative(lowerer, row->code, type, value);
    case LOWER_DISTANCE_VECTOR: return lower_distance_vector(lowerer, type, value, arguments[1].value);
    case LOWER_DOT: return dot_product(lowerer, own, value, arguments[1].value);
    case LOWER_FREXP:
        if (lowerer->target->has_unsigned_mantissa) // the target's frexp gives a mantissa without a sign
            arguments[0].value = emit_glsl(lowerer, GLSLstd450FAbs, type, OPERANDS(value));
        return lower_pair(lowerer, GLSLstd450FrexpStruct, type, retyped(lowerer, type, SCALAR_INT), arguments);
    case LOWER_LDEXP:
        return lower_binary(lowerer, TOKEN_STAR, type, value,
                            emit_glsl(lowerer, GLSLstd450Exp2, type, OPERANDS(arguments[1].value)));
    case LOWER_LIT: return lower_lighting(lowerer, type, arguments);
    case LOWER_MAD: return lower_multiply_add(operation);
    case LOWER_MODF: return lower_pair(lowerer, GLSLstd450ModfStruct, type, type, arguments);
    case LOWER_MUL: return lower_product(lowerer, type, arguments, arguments + 1);
    case LOWER_RECIPROCAL: return lower_binary(lowerer, TOKEN_SLASH, type, constant_splat(lowerer, type, 1), value);
    case LOWER_SATURATE:
        return emit_glsl(lowerer, GLSLstd450FClamp, type,
                         OPERANDS(value, constant_null(lowerer, type), constant_splat(lowerer, type, 1)));
    case LOWER_SELECT:
        if (type->kind == TYPE_OBJECT)
            return choose_sampler(lowerer, type, arguments);
        return lower_select(lowerer, value, own, type, arguments[1].value, arguments[2].value);
    case LOWER_SIGN: return lower_sign(lowerer, type, arguments);
    case LOWER_SINCOS:
        arguments[1].value = emit_glsl(lowerer, GLSLstd450Sin, own, OPERANDS(value));
        arguments[2].value = emit_glsl(lowerer, GLSLstd450Cos, own, OPERANDS(value));
        return 0;
    case LOWER_TRANSPOSE: return transpose_value(lowerer, value, own);
    default: return call_glsl(operation, own->leaf_count > 1 ? GLSLstd450Determinant : 0);
    }
}
