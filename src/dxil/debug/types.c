// Types in DXC's form: a vector or a matrix is a typedef of a template's instance, with a member for each scalar.
#include "dxil/debug/debug.h"

enum { IS_PUBLIC = 3 };

// The fields that derived and composite types share, and those of a composite.
enum {
    TYPE_TAG = 1,
    TYPE_NAME,
    TYPE_FILE,
    TYPE_LINE,
    TYPE_SCOPE,
    TYPE_BASE,
    TYPE_SIZE,
    TYPE_ALIGNMENT,
    TYPE_OFFSET,
    TYPE_FLAGS,
    TYPE_ELEMENTS,
    DERIVED_FIELD_COUNT,
    TYPE_TEMPLATE_PARAMETERS = 14,
    COMPOSITE_FIELD_COUNT = 16
};

static DxValue *basic_node(DxModule *dx, const SourceType *type) {
    static const uint8_t encodings[] = {
        [SOURCE_BOOL] = 2, [SOURCE_FLOAT] = 4, [SOURCE_SIGNED] = 5, [SOURCE_UNSIGNED] = 7};
    return dx_debug_node(dx, METADATA_BASIC_TYPE,
                         LIST(NULL, dx_literal(dx, TAG_BASE_TYPE), dx_text(dx, type->name), dx_literal(dx, type->size),
                              dx_literal(dx, type->alignment), dx_literal(dx, encodings[type->kind])));
}

// The caller fills in the elements afterwards, since they refer to this node.
static DxValue *composite_node(DebugWriter *writer, uint32_t tag, const char *name, const SourceType *type) {
    DxModule *dx = writer->dx;
    DxValue *fields[COMPOSITE_FIELD_COUNT] = {[TYPE_TAG] = dx_literal(dx, tag),
                                              [TYPE_NAME] = name ? dx_text(dx, name) : NULL,
                                              [TYPE_FILE] = name ? file_node(writer, type->place.file) : NULL,
                                              [TYPE_LINE] = dx_literal(dx, type->place.line),
                                              [TYPE_SIZE] = dx_literal(dx, type->size),
                                              [TYPE_ALIGNMENT] = dx_literal(dx, type->alignment),
                                              [TYPE_ELEMENTS] = dx_node(dx, NULL, 0)};
    return dx_new_debug_node(dx, METADATA_COMPOSITE_TYPE, fields, COMPOSITE_FIELD_COUNT);
}

static DxValue *member_node(DebugWriter *writer, DxValue *owner, const SourceMember *member) {
    DxModule *dx = writer->dx;
    DxValue *fields[DERIVED_FIELD_COUNT] = {[TYPE_TAG] = dx_literal(dx, member->name ? TAG_MEMBER : TAG_INHERITANCE),
                                            [TYPE_SCOPE] = owner,
                                            [TYPE_BASE] = type_node(writer, member->type),
                                            [TYPE_OFFSET] = dx_literal(dx, member->offset + member->bit_offset),
                                            [TYPE_FLAGS] = dx_literal(dx, IS_PUBLIC)};
    if (member->name) {
        fields[TYPE_NAME] = dx_text(dx, member->name);
        fields[TYPE_FILE] = file_node(writer, member->place.file);
        fields[TYPE_LINE] = dx_literal(dx, member->place.line);
        fields[TYPE_SIZE] = dx_literal(dx, member->bit_width ? member->bit_width : member->type->size);
        fields[TYPE_ALIGNMENT] = dx_literal(dx, member->type->alignment);
    }
    return dx_debug_node(dx, METADATA_DERIVED_TYPE, fields, DERIVED_FIELD_COUNT);
}

static SourceMember member_of(Arena *arena, const SourceType *type, uint32_t index) {
    if (type->kind == SOURCE_STRUCT)
        return type->members[index];
    const char *name = type->kind == SOURCE_MATRIX
                           ? text_format(arena, "_%u%u", index / type->columns + 1, index % type->columns + 1)
                       : type->count > 4 ? text_format(arena, "c%u", index)
                                         : text_format(arena, "%c", "xyzw"[index]);
    return (SourceMember){.name = name, .type = type->element, .offset = index * source_stride(type->element)};
}

static DxValue *record_node(DebugWriter *writer, uint32_t tag, const char *name, const SourceType *type) {
    DxModule *dx = writer->dx;
    DxValue *record = composite_node(writer, tag, name, type), **members = NEW_ARRAY(dx->arena, DxValue *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        SourceMember member = member_of(dx->arena, type, i);
        members[i] = member_node(writer, record, &member);
    }
    record->operands[TYPE_ELEMENTS] = dx_node(dx, members, type->count);
    return record;
}

static DxValue *count_parameter(DebugWriter *writer, const char *name, uint32_t count) {
    static const SourceType integer = {.kind = SOURCE_SIGNED, .name = "int", .size = 32, .alignment = 32};
    DxModule *dx = writer->dx;
    return dx_debug_node(dx, METADATA_TEMPLATE_VALUE,
                         LIST(NULL, dx_literal(dx, TAG_TEMPLATE_VALUE), dx_text(dx, name), basic_node(dx, &integer),
                              dx_number(dx, count)));
}

static DxValue *instance_node(DebugWriter *writer, const SourceType *type) {
    DxModule *dx = writer->dx;
    bool is_matrix = type->kind == SOURCE_MATRIX;
    uint32_t rows = is_matrix ? type->count / type->columns : 0;
    const char *name = is_matrix
                           ? text_format(dx->arena, "matrix<%s, %u, %u>", type->element->name, rows, type->columns)
                           : text_format(dx->arena, "vector<%s, %u>", type->element->name, type->count);
    DxValue *instance = record_node(writer, TAG_CLASS, name, type);
    DxValue *element =
        dx_debug_node(dx, METADATA_TEMPLATE_TYPE, LIST(NULL, dx_text(dx, "element"), type_node(writer, type->element)));
    instance->operands[TYPE_TEMPLATE_PARAMETERS] =
        is_matrix ? dx_node(dx, LIST(element, count_parameter(writer, "row_count", rows),
                                     count_parameter(writer, "col_count", type->columns)))
                  : dx_node(dx, LIST(element, count_parameter(writer, "element_count", type->count)));
    DxValue *alias[DERIVED_FIELD_COUNT] = {[TYPE_TAG] = dx_literal(dx, TAG_TYPEDEF),
                                           [TYPE_NAME] = dx_text(dx, type->name),
                                           [TYPE_FILE] = writer->main_file,
                                           [TYPE_BASE] = instance};
    return !is_matrix && type->count > 4 ? instance
                                         : dx_debug_node(dx, METADATA_DERIVED_TYPE, alias, DERIVED_FIELD_COUNT);
}

// An array of arrays is one node, with a range for each.
static DxValue *array_node(DebugWriter *writer, const SourceType *type) {
    DxModule *dx = writer->dx;
    DxValue *array = composite_node(writer, TAG_ARRAY, NULL, type);
    DxValues ranges = {0};
    for (; type->kind == SOURCE_ARRAY; type = type->element)
        ARRAY_PUSH(dx->arena, ranges,
                   dx_debug_node(dx, METADATA_SUBRANGE,
                                 LIST(NULL, dx_literal(dx, type->count ? type->count : UINT64_MAX), NULL)));
    array->operands[TYPE_BASE] = type_node(writer, type);
    array->operands[TYPE_ELEMENTS] = dx_node(dx, ranges.items, ranges.count);
    return array;
}

static DxValue *new_type_node(DebugWriter *writer, const SourceType *type) {
    switch (type->kind) {
    case SOURCE_VECTOR:
    case SOURCE_MATRIX: return instance_node(writer, type);
    case SOURCE_ARRAY: return array_node(writer, type);
    case SOURCE_STRUCT: return record_node(writer, TAG_STRUCTURE, type->name, type);
    case SOURCE_OBJECT: return composite_node(writer, TAG_CLASS, type->name, type);
    default: return basic_node(writer->dx, type);
    }
}

DxValue *type_node(DebugWriter *writer, const SourceType *type) {
    DxValue **known = known_node(writer, type, NULL);
    if (type && !*known)
        *known = new_type_node(writer, type);
    return *known;
}

static void add_dimension(Leaf *leaf, uint64_t stride, uint32_t count) {
    if (count == 1)
        return;
    leaf->dimensions[leaf->rank].stride = stride;
    leaf->dimensions[leaf->rank++].count = count;
}

static void enter_member(Leaf *leaf, uint32_t *index) {
    const SourceMember *member = leaf->type->members;
    for (; member->shares_word || *index >= member->type->scalar_count; member++)
        *index -= member->shares_word ? 0 : member->type->scalar_count;
    leaf->offset += member->offset;
    leaf->type = member->type;
}

static void enter_element(Leaf *leaf, uint32_t *index) {
    const SourceType *whole = leaf->type;
    uint64_t stride = source_stride(whole->element);
    if (whole->kind == SOURCE_ARRAY || (whole->kind == SOURCE_VECTOR && whole->count > 4))
        add_dimension(leaf, stride, whole->count);
    else if (whole->kind == SOURCE_MATRIX && whole->columns > 1)
        add_dimension(leaf, stride * whole->columns, whole->count / whole->columns);
    leaf->offset += *index / whole->element->scalar_count * stride;
    *index %= whole->element->scalar_count;
    leaf->type = whole->element;
}

Leaf leaf_of(const SourceType *type, uint32_t index) {
    Leaf leaf = {.type = type};
    while (leaf.type->kind == SOURCE_STRUCT || leaf.type->element)
        (leaf.type->element ? enter_element : enter_member)(&leaf, &index);
    return leaf;
}
