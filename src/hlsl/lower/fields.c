// The members of struct values. Bit-fields share one member of the SPIR-V struct.
#include "hlsl/lower/lower.h"

Id read_bits(Lowerer *lowerer, Id word, const Field *field) {
    Type *declared = field->declared.type, *type = stored_scalars(lowerer, declared, LAYOUT_STAGE);
    uint32_t bits = scalar_info[type->scalar].bits;
    if (type != declared)
        reject_unsupported(lowerer, "bit-fields of type bool");
    word = convert_value(lowerer, word, field->word, type);
    if (bits == 32) {
        SpvOp opcode = scalar_info[type->scalar].is_signed ? SpvOpBitFieldSExtract : SpvOpBitFieldUExtract;
        return emit(
            lowerer, opcode, type,
            OPERANDS(word, constant_uint(lowerer, field->bit_offset), constant_uint(lowerer, field->bit_width)));
    }
    // Vulkan has the bit-field instructions only for 32 bits.
    word = lower_binary(lowerer, TOKEN_SHIFT_LEFT, type, word,
                        constant_bits(lowerer, type, bits - field->bit_offset - field->bit_width));
    return lower_binary(lowerer, TOKEN_SHIFT_RIGHT, type, word, constant_bits(lowerer, type, bits - field->bit_width));
}

Id write_bits(Lowerer *lowerer, Id word, Id value, const Field *field) {
    Type *type = field->word;
    if (type->scalar == SCALAR_BOOL || field->declared.type->scalar == SCALAR_BOOL)
        reject_unsupported(lowerer, "bit-fields of type bool");
    value = convert_value(lowerer, value, field->declared.type, type);
    if (scalar_info[type->scalar].bits == 32)
        return emit(
            lowerer, SpvOpBitFieldInsert, type,
            OPERANDS(word, value, constant_uint(lowerer, field->bit_offset), constant_uint(lowerer, field->bit_width)));
    uint64_t bits = UINT64_MAX >> (64 - field->bit_width) << field->bit_offset;
    bool is_negative = scalar_info[type->scalar].is_signed && scalar_info[type->scalar].bits == 16 && bits >> 15;
    Id mask = constant_bits(lowerer, type, is_negative ? bits | ~UINT64_C(0xffff) : bits);
    value = lower_binary(lowerer, TOKEN_SHIFT_LEFT, type, value, constant_bits(lowerer, type, field->bit_offset));
    Id changed =
        lower_binary(lowerer, TOKEN_AMPERSAND, type, lower_binary(lowerer, TOKEN_CARET, type, word, value), mask);
    return lower_binary(lowerer, TOKEN_CARET, type, word, changed);
}

Id extract_field(Lowerer *lowerer, Id value, const Field *field) {
    Id member = emit_extract(lowerer, field->word, value, field->member);
    return field->bit_width ? read_bits(lowerer, member, field) : member;
}

Id from_fields(Lowerer *lowerer, Type *type, const Id *fields) {
    const Record *record = type->record;
    Id *members = NEW_ARRAY(lowerer->arena, Id, record->member_count);
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Field *field = record->fields.items[i];
        Id *member = &members[field->member];
        if (field->bit_width)
            *member = write_bits(lowerer, *member ? *member : constant_null(lowerer, field->word), fields[i], field);
        else
            *member = fields[i];
    }
    return emit_construct(lowerer, type, members, record->member_count);
}
