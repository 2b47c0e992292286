// Gives handles the form that the shader model wants.
#include "dxil/resource/access.h"

static DxValue *constant_of(Shader *shader, const char *name, DxValue **members, uint32_t count) {
    DxType *types[LANES];
    for (uint32_t i = 0; i < count; i++)
        types[i] = members[i]->type;
    return dx_compose(dx_struct_type(shader->dx, name, types, count), members);
}

// A structured buffer's elements start at a multiple of their widest number.
static uint32_t alignment_bits(const ReflectedType *type) {
    uint32_t bits = type->bits ? (uint32_t)__builtin_ctz(type->bits / 8) : 0;
    for (uint32_t i = 0; type->structure && i < type->structure->members.count; i++)
        bits = MAX(bits, alignment_bits(&type->structure->members.items[i].type));
    return bits;
}

// DXC states the alignment only for buffers of structs and matrices.
static uint32_t stated_alignment(const Resource *resource) {
    const ReflectedType *block = &resource->reflected->type;
    const MemberShape *element =
        resource->kind == KIND_STRUCTURED_BUFFER ? block->structure->members.items->declared : NULL;
    return element && !element->dimensions && (element->rows || !element->element) ? alignment_bits(block) : 0;
}

static DxValue *properties_of(Shader *shader, const Resource *resource) {
    const ResourceShape *shape = &resource->reflected->shape;
    bool compares_or_counts = resource->has_counter || shape->flags & RESOURCE_COMPARES;
    uint32_t alignment = stated_alignment(resource);
    uint32_t basic =
        resource->kind | alignment << 8 | (uint32_t)(resource->resource_class == CLASS_UAV) << 12 |
        (uint32_t)resource->is_ordered << 13 | (uint32_t)(resource->is_coherent && !resource->has_counter) << 14 |
        (uint32_t)compares_or_counts << 15 | (uint32_t)(resource->is_reorder_coherent && !resource->has_counter) << 16;
    uint32_t detail = is_typed(resource->kind)
                          ? stored_element(resource) | shape->lanes << 8 | (shape->size & UINT8_MAX) << 16
                          : shape->size;
    return constant_of(shader, "dx.types.ResourceProperties",
                       LIST(dx_number(shader->dx, basic), dx_number(shader->dx, detail)));
}

static DxValue *register_at(Shader *shader, const Resource *resource, DxValue *index) {
    return dx_with_integer(shader->dx, OP_ADD, index, resource->first);
}

static DxValue *from_binding(Shader *shader, const Resource *resource, DxValue *index, DxValue *is_non_uniform) {
    DxModule *dx = shader->dx;
    DxValue *binding = constant_of(shader, "dx.types.ResBind",
                                   LIST(dx_number(dx, resource->first), dx_number(dx, last_register(resource)),
                                        dx_number(dx, resource->space), dx_integer(dx->i8, resource->resource_class)));
    return dx_call(shader, DX_CREATE_HANDLE_FROM_BINDING, NULL,
                   LIST(binding, register_at(shader, resource, index), is_non_uniform));
}

void add_symbol(Shader *shader, Resource *resource) {
    DxType *type = declared_type(shader, resource), *handle = dx_handle_type(shader);
    if (shader->model >= ANNOTATED_MODEL)
        type = type->kind == TYPE_ARRAY ? dx_array_type(handle, type->count) : handle;
    resource->symbol = dx_add_variable(type, resource->name, THREAD_MEMORY);
    resource->symbol->global->is_read_only = true;
}

DxValue *typed_symbol(Shader *shader, Resource *resource) {
    DxType *type = dx_pointer_type(declared_type(shader, resource), THREAD_MEMORY);
    if (!resource->symbol)
        return dx_undefined(type);
    DxValue cast = {
        .opcode = OP_BITCAST, .flags = IS_CONSTANT, .count = 1, .type = type, .operands = &resource->symbol};
    return resource->symbol->type == type ? resource->symbol : dx_intern(shader->dx, &cast);
}

static DxValue *from_symbol(Shader *shader, Resource *resource, DxValue *index, DxValue *is_non_uniform) {
    DxModule *dx = shader->dx;
    DxValue *pointer = resource->symbol;
    DxType *type = pointer->type->element;
    if (type->kind == TYPE_ARRAY) {
        pointer = dx_address(dx, LIST(pointer, dx_number(dx, 0), index), true);
        type = type->element;
        if (number_in(is_non_uniform) && pointer->block)
            dx_attach(pointer, ATTACHED_NON_UNIFORM, dx_node(dx, LIST(dx_number(dx, 1))));
    }
    return dx_call(shader, DX_CREATE_HANDLE_FOR_LIB, type, LIST(dx_load(dx, pointer)));
}

void finish_handle(Shader *shader, DxValue *stand_in) {
    Resource *resource = resource_of_handle(shader, stand_in);
    DxValue *index = dx_operand(stand_in, STAND_IN_INDEX), *is_non_uniform = dx_operand(stand_in, STAND_IN_NON_UNIFORM),
            *handle;
    dx_move_before(shader->dx, stand_in);
    if (resource->is_in_heap) {
        handle = dx_call(shader, DX_CREATE_HANDLE_FROM_HEAP, NULL,
                         LIST(index, flag_value(shader, resource->resource_class == CLASS_SAMPLER), is_non_uniform));
    } else if (resource->symbol) {
        handle = from_symbol(shader, resource, index, is_non_uniform);
    } else if (shader->model >= ANNOTATED_MODEL) {
        handle = from_binding(shader, resource, index, is_non_uniform);
    } else {
        stand_in->operands[STAND_IN_RANGE] = dx_number(shader->dx, resource->id);
        stand_in->operands[STAND_IN_INDEX] = register_at(shader, resource, index);
        return;
    }
    if (shader->model >= ANNOTATED_MODEL)
        handle = dx_call(shader, DX_ANNOTATE_HANDLE, NULL, LIST(handle, properties_of(shader, resource)));
    dx_replace(stand_in, handle);
}
