// SPIR-V constants.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

#include "base/half.h"

Id constant_uint(Lowerer *lowerer, uint32_t value) {
    Id unkept = 0, *kept = value < COUNT_OF(lowerer->small_numbers) ? &lowerer->small_numbers[value] : &unkept;
    // This is also called after the passes, which remove the types and constants that nothing uses.
    if (!*kept || !module_definition(lowerer->module, *kept))
        *kept = module_intern(lowerer->module, SpvOpConstant,
                              module_intern(lowerer->module, SpvOpTypeInt, 0, OPERANDS(32, false)), OPERANDS(value));
    return *kept;
}

uint32_t literal_words(Constant value, Scalar scalar, uint32_t words[2]) {
    uint32_t bits = scalar_info[scalar].bits;
    words[0] = (uint32_t)value.bits;
    words[1] = (uint32_t)(value.bits >> 32);
    if (scalar_is_float(scalar) && bits == 16)
        words[0] = half_from_double(value.real);
    else if (scalar_is_float(scalar) && bits == 32)
        memcpy(words, &(float){(float)value.real}, sizeof(float));
    return bits == 64 ? 2 : 1;
}

uint32_t computed_words(const Lowerer *lowerer, Constant value, Scalar scalar, uint32_t words[2]) {
    if (computed_bits(lowerer, scalar) != scalar_info[scalar].bits) {
        bool is_signed = scalar_info[scalar].is_signed;
        if (!scalar_is_float(scalar))
            value.integer = is_signed ? (int16_t)value.bits : (uint16_t)value.bits;
        scalar = scalar_is_float(scalar) ? SCALAR_FLOAT16 : scalar_integer(16, is_signed);
    }
    return literal_words(value, scalar, words);
}

static Id constant_scalar(Lowerer *lowerer, Scalar scalar, Constant value) {
    Id type = lower_type(lowerer, scalar_type(lowerer, scalar));
    if (scalar == SCALAR_BOOL)
        return module_intern(lowerer->module, value.bits ? SpvOpConstantTrue : SpvOpConstantFalse, type, NULL, 0);
    uint32_t words[2], count = computed_words(lowerer, value, scalar, words);
    return module_intern(lowerer->module, SpvOpConstant, type, words, count);
}

Id constant_of(Lowerer *lowerer, Type *type, const Constant *values) {
    if (type_is_numeric(type)) {
        Id components[16];
        for (uint32_t i = 0; i < type->leaf_count; i++)
            components[i] = constant_scalar(lowerer, type->scalar, values[i]);
        return from_components(lowerer, type, components);
    }
    // The id is cached, since a table may be named thousands of times.
    Id *kept = id_of_pointer(lowerer, "constant", values, lower_type(lowerer, type));
    if (*kept)
        return *kept;
    uint32_t count = place_part_count(type);
    Id *parts = NEW_ARRAY(lowerer->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        Type *part = type->kind == TYPE_ARRAY ? type->element : type->record->fields.items[i]->declared.type;
        parts[i] = constant_of(lowerer, part, values);
        values += part->leaf_count;
    }
    return *kept = emit_construct(lowerer, type, parts, count);
}

Id constant_splat(Lowerer *lowerer, Type *type, double number) {
    Constant value =
        scalar_is_float(type->scalar) ? (Constant){.real = number} : (Constant){.integer = (int64_t)number};
    return splat(lowerer, constant_scalar(lowerer, type->scalar, value), type);
}

Id constant_bits(Lowerer *lowerer, Type *type, uint64_t bits) {
    return splat(lowerer, constant_scalar(lowerer, type->scalar, (Constant){.bits = bits}), type);
}

Id constant_null(Lowerer *lowerer, Type *type) {
    if (type_is_numeric(type))
        return constant_splat(lowerer, type, 0);
    return module_intern(lowerer->module, SpvOpConstantNull, lower_type(lowerer, type), NULL, 0);
}

bool is_constant(const Lowerer *lowerer, Id value) {
    SpvOp opcode = module_definition(lowerer->module, value)->opcode;
    return opcode >= SpvOpConstantTrue && opcode <= SpvOpConstantNull;
}

bool constant_value(const Lowerer *lowerer, Id value, uint32_t *number) {
    const Instruction *definition = module_definition(lowerer->module, value);
    if (definition->opcode != SpvOpConstant)
        return false;
    *number = definition->operands[0];
    return true;
}
