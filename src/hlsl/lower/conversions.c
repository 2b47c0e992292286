// Takes values apart, puts them together and converts them.
#include "hlsl/lower/lower.h"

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
    bool is_done = module_type_of(lowerer->module, value) == lower_type(lowerer, to);
    return is_done ? value : emit(lowerer, SpvOpBitcast, to, OPERANDS(value));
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

typedef struct Part {
    Id value;
    Type *type;
} Part;

// The values that are left to build from, the next one last. Each is taken apart only as far as needed.
typedef struct Supply {
    Lowerer *lowerer;
    ARRAY(Part) parts;
    bool repeats; // its one scalar is never used up
} Supply;

static uint32_t part_count(const Type *type) {
    if (type->kind == TYPE_STRUCT)
        return type->record->fields.count;
    return type->kind == TYPE_ARRAY ? type->length : type_is_full_matrix(type) ? type->rows : type->leaf_count;
}

static Type *part_type(Lowerer *lowerer, Type *type, uint32_t index) {
    if (type->kind == TYPE_STRUCT)
        return type->record->fields.items[index]->declared.type;
    return type->kind == TYPE_ARRAY    ? type->element
           : type_is_full_matrix(type) ? row_type(lowerer, type)
                                       : scalar_type(lowerer, type->scalar);
}

static void split_next(Supply *supply) {
    Lowerer *lowerer = supply->lowerer;
    Part whole = supply->parts.items[--supply->parts.count];
    for (uint32_t i = part_count(whole.type); i-- > 0;) {
        Part part = {whole.value, part_type(lowerer, whole.type, i)};
        if (whole.type->kind == TYPE_STRUCT)
            part.value = extract_field(lowerer, whole.value, whole.type->record->fields.items[i]);
        else if (whole.type->kind == TYPE_ARRAY || whole.type->leaf_count > 1)
            part.value = emit_extract(lowerer, part.type, whole.value, i);
        ARRAY_PUSH(lowerer->arena, supply->parts, part);
    }
}

static bool is_leaf(const Type *type) {
    return type->kind == TYPE_SCALAR || type->kind > TYPE_STRUCT;
}

static Id take(Supply *supply, Type *type) {
    Lowerer *lowerer = supply->lowerer;
    if (!type->leaf_count)
        return constant_null(lowerer, type);
    while (!is_leaf(ARRAY_LAST(supply->parts).type) &&
           (is_leaf(type) || ARRAY_LAST(supply->parts).type->leaf_count > type->leaf_count))
        split_next(supply);
    Part next = ARRAY_LAST(supply->parts);
    bool fits = type_is_numeric(type) && type_is_numeric(next.type) &&
                (supply->repeats || (type->rows == next.type->rows && type->columns == next.type->columns));
    if (fits || next.type == type || is_leaf(type)) {
        supply->parts.count -= !supply->repeats;
        return convert_value(lowerer, next.value, next.type, type);
    }
    uint32_t count = part_count(type);
    Id *parts = NEW_ARRAY(lowerer->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] =
            supply->repeats && i && type->kind == TYPE_ARRAY ? parts[0] : take(supply, part_type(lowerer, type, i));
    if (type->kind == TYPE_STRUCT)
        return from_fields(lowerer, type, parts);
    return type_is_numeric(type) && count == 1 ? parts[0] : emit_construct(lowerer, type, parts, count);
}

static bool is_vector_of_vectors(const Expr *expr) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        const Type *part = expr->operands[i]->type;
        if (part->kind > TYPE_VECTOR || part->scalar != expr->type->scalar)
            return false;
        total += part->leaf_count;
    }
    return expr->type->kind == TYPE_VECTOR && total == expr->type->leaf_count && expr->operand_count > 1;
}

Id lower_construct(Lowerer *lowerer, const Expr *expr) {
    uint32_t count = expr->operand_count;
    const Expr *first = count ? expr->operands[0] : NULL;
    if (expr->kind == EXPR_FILL && first->kind == EXPR_CONSTANT && !first->values[0].bits)
        return constant_null(lowerer, expr->type);
    if (is_vector_of_vectors(expr)) {
        Id parts[4];
        for (uint32_t i = 0; i < count; i++)
            parts[i] = lower_value(lowerer, expr->operands[i]);
        return emit_construct(lowerer, expr->type, parts, count);
    }
    Supply supply = {lowerer, {NEW_ARRAY(lowerer->arena, Part, count), count, count}, expr->kind == EXPR_FILL};
    for (uint32_t i = 0; i < count; i++) {
        Type *type = expr->operands[i]->type;
        supply.parts.items[count - 1 - i] =
            (Part){lower_value(lowerer, expr->operands[i]), supply.repeats ? scalar_type(lowerer, type->scalar) : type};
    }
    return take(&supply, expr->type);
}

Id convert_value(Lowerer *lowerer, Id value, Type *from, Type *to) {
    if (from == to || lower_type(lowerer, from) == lower_type(lowerer, to))
        return value;
    if (type_is_numeric(from) && type_is_numeric(to))
        return convert_numbers(lowerer, value, from, to);
    if (type_is_object(from, OBJECT_BUFFER_POINTER) || type_is_object(to, OBJECT_BUFFER_POINTER))
        return emit(lowerer, to->kind == TYPE_OBJECT ? SpvOpConvertUToPtr : SpvOpConvertPtrToU, to, OPERANDS(value));
    return take(&(Supply){lowerer, {&(Part){value, from}, 1, 1}, false}, to);
}
