// Gives handles the form that the shader model wants.
#include "dxil/resource/access.h"

enum { ANNOTATED_MODEL = 6 };

static LLVMValueRef constant_of(Shader *shader, const char *name, LLVMValueRef *members, uint32_t count) {
    LLVMTypeRef types[LANES];
    for (uint32_t i = 0; i < count; i++)
        types[i] = LLVMTypeOf(members[i]);
    return LLVMConstNamedStruct(dx_struct(shader, name, types, count), members, count);
}

// A structured buffer's elements start at a multiple of their widest number.
static uint32_t alignment_bits(const ReflectedType *type) {
    uint32_t bits = type->bits ? (uint32_t)__builtin_ctz(type->bits / 8) : 0;
    for (uint32_t i = 0; type->structure && i < type->structure->members.count; i++)
        bits = MAX(bits, alignment_bits(&type->structure->members.items[i].type));
    return bits;
}

// DXC states it only for structs and matrices.
static uint32_t stated_alignment(const Resource *resource) {
    const ReflectedType *block = &resource->reflected->type;
    const MemberShape *element =
        resource->kind == KIND_STRUCTURED_BUFFER ? block->structure->members.items->declared : NULL;
    return element && !element->dimensions && (element->rows || !element->element) ? alignment_bits(block) : 0;
}

static LLVMValueRef properties_of(Shader *shader, const Resource *resource) {
    const ResourceShape *shape = &resource->reflected->shape;
    bool compares_or_counts = resource->has_counter || shape->flags & RESOURCE_COMPARES;
    uint32_t alignment = stated_alignment(resource);
    uint32_t basic = resource->kind | alignment << 8 | (uint32_t)(resource->resource_class == CLASS_UAV) << 12 |
                     (uint32_t)resource->is_ordered << 13 |
                     (uint32_t)(resource->is_coherent && !resource->has_counter) << 14 |
                     (uint32_t)compares_or_counts << 15;
    uint32_t detail = is_typed(resource->kind)
                          ? stored_element(resource) | shape->lanes << 8 | (shape->size & UINT8_MAX) << 16
                          : shape->size;
    return constant_of(shader, "dx.types.ResourceProperties",
                       VALUES(ir_number(shader->ir, basic), ir_number(shader->ir, detail)));
}

static LLVMValueRef register_at(Shader *shader, const Resource *resource, LLVMValueRef index) {
    return resource->first ? LLVMBuildAdd(shader->ir->builder, index, ir_number(shader->ir, resource->first), "")
                           : index;
}

static LLVMValueRef from_binding(Shader *shader, const Resource *resource, LLVMValueRef index,
                                 LLVMValueRef is_non_uniform) {
    Ir *ir = shader->ir;
    LLVMValueRef binding = constant_of(
        shader, "dx.types.ResBind",
        VALUES(ir_number(ir, resource->first), ir_number(ir, last_register(resource)), ir_number(ir, resource->space),
               ir_integer(LLVMInt8TypeInContext(ir->context), resource->resource_class)));
    return dx_call(shader, DX_CREATE_HANDLE_FROM_BINDING, NULL,
                   VALUES(binding, register_at(shader, resource, index), is_non_uniform));
}

static LLVMValueRef from_symbol(Shader *shader, Resource *resource, LLVMValueRef index, LLVMValueRef is_non_uniform) {
    Ir *ir = shader->ir;
    LLVMTypeRef type = declared_type(shader, resource);
    LLVMValueRef pointer = resource->symbol;
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        pointer = LLVMBuildInBoundsGEP2(ir->builder, type, pointer, VALUES(ir_number(ir, 0), index), "");
        type = LLVMGetElementType(type);
        if (number_in(is_non_uniform) && LLVMIsAInstruction(pointer))
            ir_attach(ir, pointer, "dx.nonuniform", ir_node(ir, VALUES(ir_number(ir, 1))));
    }
    return dx_call(shader, DX_CREATE_HANDLE_FOR_LIB, type, VALUES(LLVMBuildLoad2(ir->builder, type, pointer, "")));
}

void finish_handle(Shader *shader, LLVMValueRef stand_in) {
    Resource *resource = resource_of_handle(shader, stand_in);
    LLVMValueRef index = LLVMGetOperand(stand_in, STAND_IN_INDEX),
                 is_non_uniform = LLVMGetOperand(stand_in, STAND_IN_NON_UNIFORM), handle;
    LLVMPositionBuilderBefore(shader->ir->builder, stand_in);
    if (LLVMIsUndef(index))
        index = ir_number(shader->ir, 0);
    if (resource->is_in_heap) {
        handle = dx_call(shader, DX_CREATE_HANDLE_FROM_HEAP, NULL,
                         VALUES(index, flag_value(shader, resource->resource_class == CLASS_SAMPLER), is_non_uniform));
    } else if (resource->symbol) {
        handle = from_symbol(shader, resource, index, is_non_uniform);
    } else if (shader->model >= ANNOTATED_MODEL) {
        handle = from_binding(shader, resource, index, is_non_uniform);
    } else {
        LLVMSetOperand(stand_in, STAND_IN_RANGE, ir_number(shader->ir, resource->id));
        LLVMSetOperand(stand_in, STAND_IN_INDEX, register_at(shader, resource, index));
        return;
    }
    if (shader->model >= ANNOTATED_MODEL)
        handle = dx_call(shader, DX_ANNOTATE_HANDLE, NULL, VALUES(handle, properties_of(shader, resource)));
    ir_replace(stand_in, handle);
}
