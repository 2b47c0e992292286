// The types that resources are declared with, and the annotations from which Direct3D's reflection learns their
// members.
#include "container/resources.h"
#include "dxil/resource/access.h"

// A minimum precision number takes 32 bits in a buffer.
static DxType *scalar_type(const Shader *shader, ElementType element, bool is_stored) {
    DxModule *dx = shader->dx;
    bool is_widened = is_stored && shader->dx->has_min_precision;
    switch (element) {
    case ELEMENT_INT16:
    case ELEMENT_UINT16: return dx_integer_type(dx, is_widened ? 32 : 16);
    case ELEMENT_INT64:
    case ELEMENT_UINT64: return dx->i64;
    case ELEMENT_FLOAT16:
    case ELEMENT_SNORM16:
    case ELEMENT_UNORM16: return is_widened ? dx->f32 : dx->f16;
    case ELEMENT_FLOAT32:
    case ELEMENT_SNORM32:
    case ELEMENT_UNORM32: return dx->f32;
    case ELEMENT_FLOAT64:
    case ELEMENT_SNORM64:
    case ELEMENT_UNORM64: return dx->f64;
    default: return shader->dx->i32;
    }
}

// GLSL's matrices keep their rows and columns.
static MemberShape shape_of(const ReflectedMember *member) {
    const ReflectedType *type = &member->type;
    if (member->declared)
        return *member->declared;
    return (MemberShape){.element = type->structure ? ELEMENT_NONE
                                                    : element_type(type->bits, type->kind == REFLECTED_FLOAT,
                                                                   type->kind == REFLECTED_INT),
                         .rows = type->rows,
                         .columns = type->rows ? type->columns : type->components,
                         .is_row_major = type->row_major,
                         .dimensions = type->dimensions.count,
                         .struct_size = type->structure ? type->structure->size : 0};
}

// Lists the member's bit-fields, from the lowest bit up.
static DxValue *bit_fields_node(Shader *shader, const ReflectedMember *member) {
    enum { FIRST_BIT, WIDTH, NAME };
    DxModule *dx = shader->dx;
    DxValue **nodes = NEW_ARRAY(dx->arena, DxValue *, member->bit_fields.count);
    FOR_EACH(const Decoration *const, field, member->bit_fields) {
        const uint32_t *values = (*field)->values;
        uint32_t place = 0;
        FOR_EACH(const Decoration *const, other, member->bit_fields)
            place += (*other)->values[FIRST_BIT] < values[FIRST_BIT];
        nodes[place] = dx_node(dx, LIST(dx_number(dx, MEMBER_TAG_NAME), dx_text(dx, (const char *)(values + NAME)),
                                        dx_number(dx, MEMBER_TAG_ELEMENT), dx_number(dx, member->declared->element),
                                        dx_number(dx, MEMBER_TAG_WIDTH), dx_number(dx, values[WIDTH])));
    }
    return dx_node(dx, nodes, member->bit_fields.count);
}

static DxValue *member_node(Shader *shader, const ReflectedMember *member, bool is_used) {
    DxModule *dx = shader->dx;
    MemberShape shape = shape_of(member);
    DxValues items = {0};
    add_tag(dx, &items, MEMBER_TAG_NAME, dx_text(dx, member->bit_fields.count ? "" : member->name));
    if (shape.rows)
        add_tag(dx, &items, MEMBER_TAG_MATRIX,
                dx_node(dx, LIST(dx_number(dx, shape.rows), dx_number(dx, shape.columns),
                                 dx_number(dx, shape.is_row_major ? ORIENTATION_ROWS : ORIENTATION_COLUMNS))));
    add_tag(dx, &items, MEMBER_TAG_OFFSET, dx_number(dx, member->offset));
    if (shape.element)
        add_tag(dx, &items, MEMBER_TAG_ELEMENT, dx_number(dx, shape.element));
    if (is_used)
        add_tag(dx, &items, MEMBER_TAG_USED, flag_value(shader, true));
    if (member->bit_fields.count && shader->validator >= 7)
        add_tag(dx, &items, MEMBER_TAG_BIT_FIELDS, bit_fields_node(shader, member));
    if (shape.columns && !shape.rows && shader->validator >= 8)
        add_tag(dx, &items, MEMBER_TAG_LANES, dx_number(dx, shape.columns));
    return dx_node(dx, items.items, items.count);
}

static DxType *member_type(Shader *shader, const ReflectedMember *member);

// `used` has a flag for each member, or is NULL.
static DxType *annotated_struct(Shader *shader, const char *name, const ReflectedStruct *structure, uint32_t size,
                                const bool *used) {
    DxModule *dx = shader->dx;
    DxType **members = NEW_ARRAY(dx->arena, DxType *, structure->members.count);
    DxValues items = {0};
    append(shader, &items, dx_number(dx, size));
    for (uint32_t i = 0; i < structure->members.count; i++) {
        members[i] = member_type(shader, &structure->members.items[i]);
        append(shader, &items, member_node(shader, &structure->members.items[i], used && used[i]));
    }
    DxType *type = dx_new_named_type(shader->dx, TYPE_STRUCT, name, members, structure->members.count);
    append(shader, &shader->resources->annotations, dx_undefined(type));
    append(shader, &shader->resources->annotations, dx_node(dx, items.items, items.count));
    return type;
}

// An HLSL struct is one type, whichever layouts it is met in, since a second would get another name.
static Bytes identity_of(Shader *shader, const char *name, const ReflectedStruct *structure) {
    Buffer key = {.arena = shader->dx->arena};
    buffer_append_text(&key, name);
    FOR_EACH(const ReflectedMember, member, structure->members) {
        MemberShape shape = shape_of(member);
        uintptr_t facts[] = {(uintptr_t)member_type(shader, member), shape.element, shape.is_row_major,
                             member->declared ? 0 : member->offset};
        buffer_append(&key, member->name, strlen(member->name) + 1);
        buffer_append(&key, facts, sizeof facts);
    }
    return buffer_bytes(&key);
}

static DxType *inner_struct(Shader *shader, const ReflectedStruct *structure, uint32_t size) {
    Map *types = &shader->resources->types;
    Bytes address = {(const char *)&structure, sizeof structure};
    DxType *type = map_get(types, address);
    if (type)
        return type;
    // The block of a ConstantBuffer<T> is called "type.ConstantBuffer.T".
    const char *own = strstr(structure->name, "Buffer.");
    own = structure->full_name ? structure->full_name : own ? own + strlen("Buffer.") : structure->name;
    const char *name = text_format(shader->dx->arena, "struct.%s", own);
    Bytes identity = identity_of(shader, name, structure);
    if (!(type = map_get(types, identity)))
        type = annotated_struct(shader, name, structure, size, NULL);
    map_entry(types, identity)->value = type;
    return map_entry(types, address)->value = type;
}

static DxType *member_type(Shader *shader, const ReflectedMember *member) {
    MemberShape shape = shape_of(member);
    DxType *type = member->type.structure ? inner_struct(shader, member->type.structure, shape.struct_size)
                                          : scalar_type(shader, shape.element, true);
    bool is_by_columns = shape.rows && !shape.is_row_major;
    uint32_t vectors = is_by_columns ? shape.columns : shape.rows;
    if (shape.columns)
        type = dx_vector_type(type, is_by_columns ? shape.rows : shape.columns);
    if (vectors > 1)
        type = dx_array_type(type, vectors);
    for (uint32_t i = shape.dimensions; i > 0; i--)
        type = dx_array_type(type, member->type.dimensions.items[i - 1].length);
    return type;
}

static DxType *wrapper(Shader *shader, const char *name, ReflectedMember member, uint32_t size) {
    ReflectedStruct structure = {.members = {&member, 1, 1}};
    return annotated_struct(shader, name, &structure, size, NULL);
}

// A ConstantBuffer<T> is a cbuffer of one variable.
static DxType *constants_type(Shader *shader, const Resource *buffer) {
    const ReflectedResource *reflected = buffer->reflected;
    uint32_t size = reflected->shape.size;
    if (reflected->shape.flags & RESOURCE_IS_BLOCK && !reflected->type.dimensions.count)
        return annotated_struct(shader, buffer->name, reflected->type.structure, size, buffer->used_members);
    return wrapper(shader, buffer->name,
                   (ReflectedMember){.name = buffer->name,
                                     .type = {.structure = reflected->type.structure},
                                     .declared = &(MemberShape){.struct_size = size}},
                   size);
}

static DxType *object_type(Shader *shader, const Resource *resource) {
    const ReflectedResource *reflected = resource->reflected;
    const ResourceShape *shape = &reflected->shape;
    Arena *arena = shader->dx->arena;
    DxType *content = scalar_type(shader, shape->element, false);
    if (holds_constants(resource))
        return constants_type(shader, resource);
    if (resource->kind == KIND_STRUCTURED_BUFFER) {
        ReflectedMember element = reflected->type.structure->members.items[0];
        element.name = "h";
        element.type.dimensions.items++;
        element.type.dimensions.count--;
        return wrapper(shader, text_format(arena, "class.%s<%s>", reflected->hlsl->type_name, resource->name), element,
                       shape->size);
    }
    if (!is_typed(resource->kind))
        return dx_struct_type(shader->dx, text_format(arena, "struct.%s", reflected->hlsl->type_name), &content, 1);
    if (shape->lanes > 1)
        content = dx_vector_type(content, shape->lanes);
    const char *name = text_format(arena, "class.%s<%s>", reflected->hlsl->type_name, dx_type_text(content));
    return dx_struct_type(shader->dx, name, &content, 1);
}

DxType *declared_type(Shader *shader, Resource *resource) {
    if (resource->type)
        return resource->type;
    resource->type = object_type(shader, resource);
    if (resource->reflected->type.dimensions.count)
        resource->type = dx_array_type(resource->type, resource->reflected->count);
    return resource->type;
}
