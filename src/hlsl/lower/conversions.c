// Converts values, and takes numeric ones apart and together.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

Id extract_component(Lowerer *lowerer, Id value, Type *type, uint32_t index) {
    if (type->leaf_count == 1)
        return value;
    if (type_is_full_matrix(type)) {
        value = emit_extract(lowerer, row_type(lowerer, type), value, index / type->columns);
        index %= type->columns;
    }
    return emit_extract(lowerer, scalar_type(lowerer, type->scalar), value, index);
}

Id from_components(Lowerer *lowerer, Type *type, const Id *components) {
    if (!type_is_full_matrix(type))
        return type->leaf_count == 1 ? components[0] : emit_construct(lowerer, type, components, type->leaf_count);
    Id rows[4];
    for (uint32_t row = 0; row < type->rows; row++)
        rows[row] = emit_construct(lowerer, row_type(lowerer, type), components + row * type->columns, type->columns);
    return emit_construct(lowerer, type, rows, type->rows);
}

Id splat(Lowerer *lowerer, Id scalar, Type *type) {
    Id components[16];
    for (uint32_t i = 0; i < type->leaf_count; i++)
        components[i] = scalar;
    return from_components(lowerer, type, components);
}

static Id convert_integers(Lowerer *lowerer, Id value, Type *from, Type *to) {
    const ScalarInfo *source = &scalar_info[from->scalar];
    uint32_t bits = computed_bits(lowerer, to->scalar);
    if (computed_bits(lowerer, from->scalar) != bits) {
        Type *resized = source->is_signed ? to : retyped(lowerer, to, scalar_integer(bits, false));
        value = emit(lowerer, source->is_signed ? SpvOpSConvert : SpvOpUConvert, resized, OPERANDS(value));
    }
    return emit_bitcast(lowerer, value, to);
}

// Between scalars or vectors of one length.
static Id convert_scalars(Lowerer *lowerer, Id value, Type *from, Type *to) {
    Scalar source = from->scalar, target = to->scalar;
    if (lower_type(lowerer, from) == lower_type(lowerer, to))
        return value;
    if (target == SCALAR_BOOL)
        return lower_binary(lowerer, TOKEN_NOT_EQUAL, from, value, constant_null(lowerer, from));
    if (source == SCALAR_BOOL)
        return emit(lowerer, SpvOpSelect, to,
                    OPERANDS(value, constant_splat(lowerer, to, 1), constant_null(lowerer, to)));
    if (!scalar_is_float(source) && !scalar_is_float(target))
        return convert_integers(lowerer, value, from, to);
    SpvOp opcode = SpvOpFConvert;
    if (!scalar_is_float(source))
        opcode = scalar_info[source].is_signed ? SpvOpConvertSToF : SpvOpConvertUToF;
    else if (!scalar_is_float(target))
        opcode = scalar_info[target].is_signed ? SpvOpConvertFToS : SpvOpConvertFToU;
    return emit(lowerer, opcode, to, OPERANDS(value));
}

static Id truncate_vector(Lowerer *lowerer, Id value, Type *from, Type *to) {
    if (from->leaf_count == to->leaf_count)
        return value;
    return emit(lowerer, SpvOpVectorShuffle, to, (uint32_t[]){value, value, 0, 1, 2}, 2 + to->leaf_count);
}

static Id convert_numbers(Lowerer *lowerer, Id value, Type *from, Type *to) {
    Type *source = scalar_type(lowerer, from->scalar), *target = scalar_type(lowerer, to->scalar);
    if (from->leaf_count == 1 || to->leaf_count == 1)
        return splat(lowerer, convert_scalars(lowerer, extract_component(lowerer, value, from, 0), source, target), to);
    if (!type_is_full_matrix(from) && !type_is_full_matrix(to)) {
        Type *cut = retyped(lowerer, to, from->scalar);
        return convert_scalars(lowerer, truncate_vector(lowerer, value, from, cut), cut, to);
    }
    Id parts[16];
    if (type_is_full_matrix(from) && type_is_full_matrix(to)) {
        Type *row = row_type(lowerer, from);
        for (uint32_t i = 0; i < to->rows; i++)
            parts[i] = convert_numbers(lowerer, emit_extract(lowerer, row, value, i), row, row_type(lowerer, to));
        return emit_construct(lowerer, to, parts, to->rows);
    }
    for (uint32_t i = 0; i < to->leaf_count; i++)
        parts[i] = convert_scalars(lowerer, extract_component(lowerer, value, from, converted_component(from, to, i)),
                                   source, target);
    return from_components(lowerer, to, parts);
}

Id convert_value(Lowerer *lowerer, Id value, Type *from, Type *to) {
    if (from == to || lower_type(lowerer, from) == lower_type(lowerer, to))
        return value;
    if (type_is_numeric(from) && type_is_numeric(to))
        return convert_numbers(lowerer, value, from, to);
    if (type_is_object(from, OBJECT_BUFFER_POINTER) || type_is_object(to, OBJECT_BUFFER_POINTER))
        return emit(lowerer, to->kind == TYPE_OBJECT ? SpvOpConvertUToPtr : SpvOpConvertPtrToU, to, OPERANDS(value));
    return rebuild_value(lowerer, value, from, to);
}
