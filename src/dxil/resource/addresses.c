// Where in a buffer a pointer leads, and where each scalar of its value lies from there.
#include "dxil/resource/access.h"

// A type on the way, and the member that it is part of, which knows the strides.
typedef struct TypeCursor {
    Id type;
    const ReflectedType *member;
    uint32_t dimension;   // the next of the member's arrays
    uint32_t lane_stride; // of a matrix's column; otherwise 0
    ElementType declared;
} TypeCursor;

// Steps into a part, and gives the distance from one part to the next: for a struct, the member's offset.
static uint32_t step_into(Shader *shader, TypeCursor *cursor, uint32_t index) {
    const Instruction *whole = definition_of(shader, cursor->type);
    const ReflectedType *member = cursor->member;
    uint32_t size = member->bits / 8;
    cursor->type = part_type(shader, cursor->type, index);
    switch (whole->opcode) {
    case SpvOpTypeStruct: {
        const ReflectedMember *inner = &member->structure->members.items[index];
        *cursor = (TypeCursor){.type = cursor->type,
                               .member = &inner->type,
                               .declared = inner->declared ? inner->declared->element : ELEMENT_NONE};
        return inner->offset;
    }
    case SpvOpTypeMatrix: {
        // Reflection speaks of HLSL's matrices, which SPIR-V holds transposed.
        bool is_scattered = member->row_major != (shader->module->source_language == SpvSourceLanguageHLSL);
        cursor->lane_stride = is_scattered ? member->matrix_stride : 0;
        return is_scattered ? size : member->matrix_stride;
    }
    case SpvOpTypeVector: return cursor->lane_stride ? cursor->lane_stride : size;
    default: return member->dimensions.items[cursor->dimension++].stride;
    }
}

static void add_term(Shader *shader, DxValue **sum, DxValue *index, uint32_t scale) {
    DxModule *dx = shader->dx;
    if (scale & (scale - 1))
        index = dx_binary(dx, OP_MUL, index, dx_number(dx, scale));
    else if (scale > 1)
        index = dx_binary(dx, OP_SHL, index, dx_number(dx, (uint32_t)__builtin_ctz(scale)));
    *sum = *sum ? dx_binary(dx, OP_ADD, *sum, index) : index;
}

static void follow_step(Shader *shader, BufferAddress *address, TypeCursor *cursor, DxValue *index) {
    ResourceKind kind = address->buffer.resource->kind;
    bool is_member = is_struct(shader, cursor->type), is_known = dx_is_number(index);
    uint32_t distance = step_into(shader, cursor, is_known ? number_in(index) : 0);
    if (is_member)
        address->offset += distance;
    else if (kind == KIND_STRUCTURED_BUFFER && !address->index)
        address->index = index;
    else if (is_known)
        address->offset += number_in(index) * distance;
    else if (distance && distance % ROW_SIZE == 0 && holds_constants(address->buffer.resource))
        add_term(shader, &address->rows, index, distance / ROW_SIZE);
    else if (distance)
        add_term(shader, &address->computed, index, distance);
}

static void list_slots(Shader *shader, BufferScalars *slots, TypeCursor cursor, uint32_t offset, DxValue *value) {
    DxType *type = type_for(shader, cursor.type);
    DxTypeKind kind = type->kind;
    if (!dx_is_composite(type))
        ARRAY_PUSH(shader->dx->arena, *slots, (BufferScalar){offset, type, value, cursor.declared});
    if (!dx_part_count(type) || !count_copied_parts(shader, type))
        return;

    for (uint32_t i = 0, count = dx_part_count(type); i < count; i++) {
        TypeCursor part = cursor;
        uint32_t distance = step_into(shader, &part, i);
        list_slots(shader, slots, part, offset + (kind == TYPE_STRUCT ? distance : i * distance),
                   value ? dx_extract(shader->dx, value, i) : NULL);
    }
}

static bool can_be_stored(Shader *shader, BufferScalars slots) {
    FOR_EACH(const BufferScalar, slot, slots) {
        if (slot->type->kind == TYPE_POINTER)
            return !dxil_lacks(shader, "addresses of buffers");
        if (scalar_bytes(slot->type) < 2)
            return !dxil_lacks(shader, "8-bit numbers in buffers");
    }
    return true;
}

static void note_member(Shader *shader, Resource *buffer, const Pointer *pointer) {
    uint32_t count = buffer->reflected->type.structure->members.count;
    if (!buffer->used_members)
        buffer->used_members = NEW_ARRAY(shader->dx->arena, bool, count);
    if (pointer->depth)
        buffer->used_members[number_in(pointer->steps[0].index)] = true;
    else
        memset(buffer->used_members, true, count);
}

BufferScalars locate(Shader *shader, Pointer pointer, DxValue *value, BufferAddress *address) {
    *address = (BufferAddress){.buffer = take_descriptor(shader, &pointer, false)};
    BufferScalars slots = {0};
    if (!address->buffer.resource)
        return slots;
    note_member(shader, address->buffer.resource, &pointer);
    TypeCursor cursor = {.type = pointer.depth ? pointer.steps[0].whole : pointer.type,
                         .member = &address->buffer.resource->reflected->type};
    for (uint32_t i = 0; i < pointer.depth; i++)
        follow_step(shader, address, &cursor, pointer.steps[i].index);
    list_slots(shader, &slots, cursor, 0, value);
    if (has_failed(shader) || !can_be_stored(shader, slots))
        address->buffer.resource = NULL;
    return slots;
}

static DxValue *take_slots(Shader *shader, DxType *type, const BufferScalar **next) {
    if (!dx_is_composite(type))
        return (*next)++->value;
    DxValue **parts = NEW_ARRAY(shader->dx->arena, DxValue *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = take_slots(shader, dx_part_type(type, i), next);
    return dx_compose(type, parts);
}

DxValue *from_slots(Shader *shader, DxType *type, BufferScalars slots) {
    const BufferScalar *next = slots.items;
    return take_slots(shader, type, &next);
}

DxValue *byte_offset(Shader *shader, const BufferAddress *address, uint32_t added) {
    DxValue *known = dx_number(shader->dx, address->offset + added);
    return address->computed ? dx_binary(shader->dx, OP_ADD, address->computed, known) : known;
}
