// The resources that Kiln can compile for Vulkan and DXC cannot. They are refused even if nothing uses them.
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

static void check_resource_type(const Lowerer *lowerer, Type *declared, bool is_member) {
    Type *type = type_without_arrays(declared);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && type->has_objects && i < type->record->fields.count; i++)
        check_resource_type(lowerer, type->record->fields.items[i]->declared.type, true);
    if (is_member && is_buffer(type))
        require_portable(lowerer, "a buffer in a global struct");
    if (is_buffer(type) && declared->kind == TYPE_ARRAY && declared->element->kind == TYPE_ARRAY &&
        (declared->length == 0 || has_counter(lowerer, type) || type->object->class == OBJECT_CONSTANT_BUFFER))
        require_portable(lowerer, "an array of these buffers with more than one dimension");
    if (type_is_object(type, OBJECT_IMAGE) && scalar_is_float(type->element->scalar) &&
        scalar_info[type->element->scalar].bits == 16)
        require_portable(lowerer, "an image of native 16-bit floats");
    if (is_buffer(type) && type->element && has_integer_columns(type->element, type->row_major))
        require_portable(lowerer, "a column-major matrix of integers or bools in a buffer");
}

void check_portability(Lowerer *lowerer) {
    FOR_EACH(Variable *, variable, lowerer->program->globals) {
        lowerer->location = (*variable)->declared.location;
        if ((*variable)->kind == VARIABLE_RESOURCE)
            check_resource_type(lowerer, (*variable)->declared.type, false);
    }
}
