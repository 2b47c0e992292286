#include "hlsl/layout.h"

enum { REGISTER_SIZE = 16 };

static bool is_packed_in_registers(Layout layout) {
    return layout == LAYOUT_DX_CONSTANTS || layout == LAYOUT_DIRECT3D_CONSTANTS;
}

// Arrays, matrices and structs start at a multiple of 16 bytes.
static bool uses_registers(Layout layout) {
    return layout == LAYOUT_STD140 || layout == LAYOUT_RELAXED_STD140 || is_packed_in_registers(layout);
}

// A vector needs only its scalar's alignment, as long as it does not straddle 16 bytes.
static bool is_relaxed(Layout layout) {
    return layout == LAYOUT_RELAXED_STD140 || layout == LAYOUT_RELAXED_STD430 || layout == LAYOUT_DX_CONSTANTS;
}

static uint32_t scalar_size(const Type *type) {
    return scalar_info[type->scalar].bits / 8;
}

static Extent vector_extent(uint32_t size, uint32_t count, Layout layout) {
    bool is_packed = layout == LAYOUT_SCALAR || is_packed_in_registers(layout);
    return (Extent){.size = count * size, .alignment = is_packed ? size : (count == 3 ? 4 : count) * size};
}

static Extent array_extent(Extent element, uint32_t length, Layout layout) {
    Extent array = {.alignment = element.alignment, .matrix_stride = element.matrix_stride};
    if (uses_registers(layout))
        array.alignment = ROUND_UP(element.alignment, REGISTER_SIZE);
    array.stride = MAX(ROUND_UP(element.size, array.alignment), array.alignment);
    array.size = array.stride * length;
    // Direct3D lets the next member use the end of the last register.
    if (is_packed_in_registers(layout) && length)
        array.size -= array.stride - element.size;
    if (!element.size)
        array.size = 0;
    return array;
}

static Extent matrix_extent(const Type *type, Layout layout, bool row_major) {
    uint32_t vectors = row_major ? type->rows : type->columns, components = row_major ? type->columns : type->rows;
    Extent matrix = vector_extent(scalar_size(type), type->leaf_count, layout);
    if (type_is_full_matrix(type) || (is_packed_in_registers(layout) && vectors > 1)) {
        matrix = array_extent(vector_extent(scalar_size(type), components, layout), vectors, layout);
        matrix.matrix_stride = matrix.stride;
    }
    // DXC leaves room for the last vector of 16-bit numbers as if they had 32 bits.
    if (layout == LAYOUT_DIRECT3D_CONSTANTS && scalar_size(type) < sizeof(float))
        matrix.size += components * scalar_size(type);
    return matrix;
}

static Extent struct_extent(const Type *type, Layout layout) {
    MemberCursor cursor = start_members(type, layout);
    uint32_t size = 0;
    FOR_EACH(Field *const, field, type->record->fields) {
        place_member(&cursor, *field);
        size = MAX(size, cursor.end);
    }
    uint32_t alignment = uses_registers(layout) ? ROUND_UP(cursor.alignment, REGISTER_SIZE) : cursor.alignment;
    return (Extent){.size = is_packed_in_registers(layout) ? size : ROUND_UP(size, alignment), .alignment = alignment};
}

Extent layout_of(Type *type, Layout layout, bool row_major) {
    switch (type->kind) {
    case TYPE_SCALAR:
    case TYPE_VECTOR: return vector_extent(scalar_size(type), type->columns, layout);
    case TYPE_MATRIX: return matrix_extent(type, layout, row_major);
    case TYPE_ARRAY: return array_extent(layout_of(type->element, layout, row_major), type->length, layout);
    case TYPE_STRUCT: {
        if (type_is_empty_array(type))
            return (Extent){.alignment =
                                array_extent(layout_of(type->element, layout, row_major), 0, layout).alignment};
        Record *record = type->record;
        if (!record->alignments[layout]) {
            Extent extent = struct_extent(type, layout);
            record->sizes[layout] = extent.size;
            record->alignments[layout] = extent.alignment;
        }
        return (Extent){.size = record->sizes[layout], .alignment = record->alignments[layout]};
    }
    case TYPE_SPIRV:
        if (text_equal(type->record->name, "SpirvType")) {
            const TemplateArgument *arguments = type->record->arguments.items;
            return (Extent){.size = (uint32_t)arguments[1].number.bits,
                            .alignment = MAX((uint32_t)arguments[2].number.bits, 1u)};
        }
        return (Extent){.alignment = 1};
    default: return (Extent){.size = sizeof(uint64_t), .alignment = sizeof(uint64_t)}; // a buffer pointer
    }
}

static uint32_t natural_offset(const MemberCursor *cursor, const Type *type) {
    Extent extent = cursor->extent;
    bool is_vector = type_is_numeric(type) && type->leaf_count > 1 && !extent.matrix_stride;
    if (!is_vector || !is_relaxed(cursor->layout))
        return ROUND_UP(cursor->next, extent.alignment);
    uint32_t offset = ROUND_UP(cursor->next, scalar_size(type) <= sizeof(float) ? scalar_size(type) : extent.alignment);
    bool straddles = offset % REGISTER_SIZE && offset % REGISTER_SIZE + extent.size > REGISTER_SIZE;
    return straddles ? ROUND_UP(offset, REGISTER_SIZE) : offset;
}

// DXC treats a matrix of bools as being of minimum precision.
static bool is_min_precision(const MemberCursor *cursor, const Type *type) {
    if (type->kind == TYPE_MATRIX && type->scalar == SCALAR_BOOL)
        return !cursor->record->options->native_16bit_types;
    return type_is_numeric(type) && scalar_info[type->scalar].is_min_precision;
}

// Among a block's own variables, those of minimum precision share no register with others. Arrays go unnoticed, and
// structs count as being of full precision.
static uint32_t direct3d_offset(MemberCursor *cursor, const Type *type, bool row_major) {
    uint32_t size = cursor->extent.size, alignment = cursor->extent.alignment;
    bool is_block = cursor->record->is_block;
    // An array of length 0 ends where an element would end in the register before it.
    uint32_t tail =
        type_is_empty_array(type) ? layout_of(type->element, cursor->layout, row_major).size % REGISTER_SIZE : 0;
    if (tail && cursor->next)
        return MAX(cursor->next, ROUND_UP(cursor->next, REGISTER_SIZE) - REGISTER_SIZE + tail);
    if (is_block && !size)
        return cursor->next;
    if (is_block && type->kind != TYPE_ARRAY && cursor->is_min_precision_row != is_min_precision(cursor, type)) {
        cursor->is_min_precision_row = is_min_precision(cursor, type);
        alignment = REGISTER_SIZE;
    }
    // In a struct, DXC places a matrix as if it had the default order.
    if (!is_block && type->kind == TYPE_MATRIX) {
        size = type->leaf_count * scalar_size(type);
        alignment =
            (cursor->record->options->row_major ? type->rows : type->columns) > 1 ? REGISTER_SIZE : scalar_size(type);
    }
    return ROUND_UP(cursor->next, cursor->next % REGISTER_SIZE + size > REGISTER_SIZE ? REGISTER_SIZE : alignment);
}

bool has_explicit_offset(const Field *field) {
    return field->declared.slot.class == 'c' || find_attribute(field->declared.attributes, "vk::offset");
}

static bool has_register(const Field *field, Layout layout) {
    return field->declared.slot.class == 'c' &&
           (!field->declared.slot.is_packoffset || layout == LAYOUT_DIRECT3D_CONSTANTS);
}

// The members that have no register come after all that have one.
MemberCursor start_members(const Type *type, Layout layout) {
    MemberCursor cursor = {.layout = layout, .alignment = 1, .record = type->record};
    FOR_EACH(Field *const, field, type->record->fields) {
        if (has_register(*field, layout))
            place_member(&cursor, *field);
    }
    return cursor;
}

void place_member(MemberCursor *cursor, const Field *field) {
    if (field->bit_offset)
        return;
    const Declared *declared = &field->declared;
    const Attribute *given = find_attribute(declared->attributes, "vk::offset");
    cursor->extent = layout_of(declared->type, cursor->layout, is_row_major(field));
    cursor->offset = given                         ? attribute_number(given, 0)
                     : declared->slot.class == 'c' ? declared->slot.index
                     : cursor->layout == LAYOUT_DIRECT3D_CONSTANTS
                         ? direct3d_offset(cursor, declared->type, is_row_major(field))
                         : natural_offset(cursor, declared->type);
    cursor->end = cursor->offset + cursor->extent.size;
    cursor->next = has_register(field, cursor->layout) ? MAX(cursor->next, cursor->end) : cursor->end;
    cursor->alignment = MAX(cursor->alignment, cursor->extent.alignment);
}
