// What DXIL must know of a type and SPIR-V's does not say, as decorations.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/spirv_types.h"

#include "ir/direct3d/library.h"
#include "ir/direct3d/stage.h"

ElementType direct3d_element(const Lowerer *lowerer, const Type *type, uint32_t modifiers) {
    Scalar scalar = type->scalar;
    uint32_t bits = computed_bits(lowerer, scalar);
    if (!type_is_numeric(type))
        return ELEMENT_NONE;
    if (scalar == SCALAR_BOOL)
        return ELEMENT_BOOL;
    if (modifiers & MODIFIER_NORMALIZED && scalar_is_float(scalar))
        return normalized_element(bits, modifiers & MODIFIER_SNORM);
    return element_type(bits, scalar_is_float(scalar), scalar_info[scalar].is_signed);
}

static void decorate(Lowerer *lowerer, Id id, uint32_t member, uint32_t kind, const void *values, size_t size) {
    module_decorate(lowerer->module, id, member, (SpvDecoration)kind, values, (uint32_t)(size / sizeof(uint32_t)));
}

// 0 unless it is a vector or a matrix.
static uint32_t columns_of(const Type *type) {
    return type->is_long_vector                                     ? type->length
           : type->kind == TYPE_MATRIX || type->kind == TYPE_VECTOR ? type->columns
                                                                    : 0;
}

void describe_member(Lowerer *lowerer, Id structure, uint32_t member, Type *type, uint32_t modifiers, Layout layout) {
    MemberShape shape = {.is_row_major = !!(modifiers & MODIFIER_ROW_MAJOR)};
    for (; type->kind == TYPE_ARRAY && !type->is_long_vector; type = type->element)
        shape.dimensions++;
    shape.element = direct3d_element(lowerer, type->is_long_vector ? type->element : type, modifiers);
    shape.rows = type->kind == TYPE_MATRIX ? type->rows : 0;
    shape.columns = columns_of(type);
    shape.struct_size = type->kind == TYPE_STRUCT ? layout_of(type, layout, false).size : 0;
    decorate(lowerer, structure, member, DECORATION_MEMBER_SHAPE, &shape, sizeof shape);
}

void describe_field(Lowerer *lowerer, Id structure, const Field *field, Layout layout) {
    const Declared *declared = &field->declared;
    uint32_t alignment = layout_of(declared->type, layout, is_row_major(field)).alignment;
    if (declared->slot.class == 'c' && declared->slot.index % alignment) {
        lowerer->location = declared->location;
        reject(lowerer, "'%s' must start at a multiple of %u bytes [packoffset-alignment]", declared->name->text,
               alignment);
    }
    if (!field->bit_offset)
        describe_member(lowerer, structure, field->member, declared->type, declared->modifiers, layout);
    if (!field->bit_width)
        return;
    Words values = {0};
    ARRAY_PUSH(lowerer->arena, values, field->bit_offset);
    ARRAY_PUSH(lowerer->arena, values, field->bit_width);
    words_append_text(lowerer->arena, &values, bytes_of(declared->name->text));
    decorate(lowerer, structure, field->member, DECORATION_BIT_FIELD, values.items, values.count * sizeof(uint32_t));
}

void describe_passed_value(Lowerer *lowerer, Id id, uint32_t member, Type *type, bool by_columns) {
    const Type *inner = type;
    while (inner->kind == TYPE_ARRAY && !inner->is_long_vector)
        inner = inner->element;
    if (columns_of(inner))
        module_decorate(lowerer->module, id, member, (SpvDecoration)DIRECT3D_SHAPE,
                        OPERANDS(inner->kind == TYPE_MATRIX ? inner->rows : 0, columns_of(inner), by_columns));
    describe_passed_type(lowerer, type);
}

// A member that is a payload itself has the qualifiers of its own members.
static void add_payload_access(Lowerer *lowerer, Id id, const Field *field) {
    const Declared *declared = &field->declared;
    const Record *record = declared->type->kind == TYPE_STRUCT ? declared->type->record : NULL;
    bool is_payload = record && record->is_ray_payload;
    if (!field->is_base && declared->has_payload_access == is_payload) {
        lowerer->location = declared->location;
        reject(lowerer,
               is_payload
                   ? "'%s' is a [raypayload] struct, so it cannot have qualifiers of its own [payload-qualifiers]"
                   : "'%s' is in a [raypayload] struct, so it needs read() and write() qualifiers [payload-qualifiers]",
               declared->name->text);
    }
    module_decorate(lowerer->module, id, field->member, (SpvDecoration)DIRECT3D_PAYLOAD_ACCESS,
                    OPERANDS(declared->payload_access));
}

void describe_passed_type(Lowerer *lowerer, Type *type) {
    type = type_without_arrays(type);
    if (type->kind != TYPE_STRUCT)
        return;
    Id id = lower_type(lowerer, type);
    if ((*shared_id(lowerer, "described", OPERANDS(id)))++)
        return;
    if (type->record->is_ray_payload && !has_payload_qualifiers(lowerer->options))
        warn_in_lowering(lowerer, "payload-access-qualifier", type->record->location,
                         "the qualifiers of '%s' are ignored; they need shader model 6.7, or 6.6 with "
                         "-enable-payload-qualifiers",
                         type->record->name);
    FOR_EACH(Field *const, entry, type->record->fields) {
        const Field *field = *entry;
        if (field->bit_offset)
            continue;
        describe_passed_value(lowerer, id, field->member, field->declared.type, !is_row_major(field));
        if (type->record->is_ray_payload && has_payload_qualifiers(lowerer->options))
            add_payload_access(lowerer, id, field);
    }
}

static void mark_matrices(Lowerer *lowerer, Type *type) {
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const Field *field = type->record->fields.items[i];
        Type *element = type_without_arrays(field->declared.type);
        if (type_is_full_matrix(element) && !is_row_major(field))
            decorate_once(lowerer, lower_type(lowerer, type), field->member, DIRECT3D_BY_COLUMNS);
        mark_matrices(lowerer, element);
    }
}

void describe_payload(Lowerer *lowerer, Type *type) {
    if (type->kind != TYPE_STRUCT || type->has_objects)
        reject(lowerer, "a payload must be a struct without resources [payload-type]");
    mark_matrices(lowerer, type);
}
