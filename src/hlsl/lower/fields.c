// The members of struct values. Bit-fields share one member of the SPIR-V struct.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"

static Type *without_bool(Lowerer *lowerer, Type *type) {
    return stored_scalars(lowerer, type, LAYOUT_STAGE);
}

Type *member_type_of(Lowerer *lowerer, const Field *field) {
    return field->bit_width ? without_bool(lowerer, field->word) : field->word;
}

static Id extract_bits(Lowerer *lowerer, Id word, Type *type, const Field *field) {
    uint32_t bits = computed_bits(lowerer, type->scalar);
    if (bits == 32) {
        SpvOp opcode = bit_field_is_signed(field) ? SpvOpBitFieldSExtract : SpvOpBitFieldUExtract;
        return emit(
            lowerer, opcode, type,
            OPERANDS(word, constant_uint(lowerer, field->bit_offset), constant_uint(lowerer, field->bit_width)));
    }
    // Vulkan has the bit-field instructions only for 32 bits.
    word = lower_binary(lowerer, TOKEN_SHIFT_LEFT, type, word,
                        constant_bits(lowerer, type, bits - field->bit_offset - field->bit_width));
    return lower_binary(lowerer, TOKEN_SHIFT_RIGHT, type, word, constant_bits(lowerer, type, bits - field->bit_width));
}

static Id masked(Lowerer *lowerer, Id value, Type *type, uint64_t mask) {
    if (computed_bits(lowerer, type->scalar) == 16)
        mask = scalar_info[type->scalar].is_signed ? (uint64_t)(int16_t)mask : (uint16_t)mask;
    return lower_binary(lowerer, TOKEN_AMPERSAND, type, value, constant_bits(lowerer, type, mask));
}

Id read_bits(Lowerer *lowerer, Id word, const Field *field) {
    Type *declared = field->declared.type, *type = without_bool(lowerer, declared);
    word = convert_value(lowerer, word, member_type_of(lowerer, field), type);
    Id value = extract_bits(lowerer, word, type, field);
    if (declared != type) // DXC reads only the lowest bit of a bool
        value = masked(lowerer, value, type, 1);
    return convert_value(lowerer, value, type, declared);
}

Id write_bits(Lowerer *lowerer, Id word, Id value, const Field *field) {
    Type *type = member_type_of(lowerer, field);
    value = convert_value(lowerer, value, field->declared.type, type);
    if (computed_bits(lowerer, type->scalar) == 32)
        return emit(
            lowerer, SpvOpBitFieldInsert, type,
            OPERANDS(word, value, constant_uint(lowerer, field->bit_offset), constant_uint(lowerer, field->bit_width)));
    uint64_t bits = UINT64_MAX >> (64 - field->bit_width) << field->bit_offset;
    value = lower_binary(lowerer, TOKEN_SHIFT_LEFT, type, value, constant_bits(lowerer, type, field->bit_offset));
    value = masked(lowerer, value, type, bits);
    return lower_binary(lowerer, TOKEN_PIPE, type, masked(lowerer, word, type, ~bits), value);
}

Id extract_field(Lowerer *lowerer, Id value, const Field *field) {
    Id member = emit_extract(lowerer, member_type_of(lowerer, field), value, field->member);
    return field->bit_width ? read_bits(lowerer, member, field) : member;
}

Id from_fields(Lowerer *lowerer, Type *type, const Id *fields) {
    const Record *record = type->record;
    Id *members = NEW_ARRAY(lowerer->arena, Id, record->member_count);
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Field *field = record->fields.items[i];
        Id *member = &members[field->member];
        if (field->bit_width)
            *member = write_bits(lowerer, *member ? *member : constant_null(lowerer, member_type_of(lowerer, field)),
                                 fields[i], field);
        else
            *member = fields[i];
    }
    return emit_construct(lowerer, type, members, record->member_count);
}
