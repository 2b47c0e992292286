// The resources that Kiln can compile for Vulkan and DXC cannot. They are refused even if nothing uses them.
#include "hlsl/lower/spirv_types.h"
#include "hlsl/vulkan/vulkan.h"

static bool has_integer_columns(Type *type, bool row_major) {
    type = type_without_arrays(type);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && type->is_stored_apart && i < type->record->fields.count; i++) {
        const Field *field = type->record->fields.items[i];
        if (has_integer_columns(field->declared.type, is_row_major(field)))
            return true;
    }
    return type_is_full_matrix(type) && !scalar_is_float(type->scalar) && !row_major;
}

static bool has_numbers(Type *type) {
    type = type_without_arrays(type);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        if (has_numbers(type->record->fields.items[i]->declared.type))
            return true;
    }
    return type_is_numeric(type);
}

static void check_resource_type(const Lowerer *lowerer, Type *declared, bool is_member) {
    Type *type = type_without_arrays(declared);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && type->has_objects && i < type->record->fields.count; i++)
        check_resource_type(lowerer, type->record->fields.items[i]->declared.type, true);
    if (type_is_object(type, OBJECT_IMAGE) && type->object->flags & OBJECT_FEEDBACK)
        reject(lowerer, "Vulkan has no %s [no-sampler-feedback]", type->object->name);
    if (is_member && is_buffer(type))
        require_portable(lowerer, "a buffer in a global struct");
    if (is_buffer(type) && type->object->register_class == 'u' && type->object->class != OBJECT_BYTE_BUFFER &&
        declared->kind == TYPE_ARRAY && declared->element->kind == TYPE_ARRAY)
        require_portable(lowerer, "an array of these buffers with more than one dimension");
    if (type_is_object(type, OBJECT_IMAGE) && scalar_is_float(type->element->scalar) &&
        scalar_info[type->element->scalar].bits == 16 && !lowerer->program->job->is_linked)
        require_portable(lowerer, "an image of native 16-bit floats");
}

// DXC does not look into the struct of a ConstantBuffer or a TextureBuffer.
static void check_matrices(const Lowerer *lowerer, const Variable *variable) {
    Type *type = type_without_arrays(variable->declared.type);
    bool is_seen =
        is_buffer(type) && type->element && (variable->is_block || !type_is_object(type, OBJECT_CONSTANT_BUFFER));
    if (is_seen ? has_integer_columns(type->element, type->row_major)
                : variable->kind == VARIABLE_PUSH_CONSTANT && has_integer_columns(type, false))
        require_portable(lowerer, "a column-major matrix of integers or bools in a buffer");
}

void check_portability(Lowerer *lowerer) {
    FOR_EACH(Variable *, entry, lowerer->program->globals) {
        const Variable *variable = *entry;
        Type *type = variable->declared.type;
        if (lowerer->target->splits_resource_structs ||
            (variable->kind != VARIABLE_RESOURCE && variable->kind != VARIABLE_PUSH_CONSTANT))
            continue;
        lowerer->location = variable->declared.location;
        check_resource_type(lowerer, type, false);
        check_matrices(lowerer, variable);
        if (variable->kind == VARIABLE_RESOURCE && has_numbers(type))
            require_portable(lowerer, "a global struct of both resources and numbers");
    }
}
