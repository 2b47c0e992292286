// The table of resources, and the way from a pointer or a value to one of them.
#include "dxil/resource/access.h"

#include <stdlib.h>

enum { LARGEST_ELEMENT = 2048, LARGEST_CONSTANT_BUFFER = 65536 };

static Resource resource_from(const ReflectedResource *reflected) {
    const HlslFacts *facts = reflected->hlsl;
    uint32_t flags = reflected->shape.flags;
    return (Resource){.name = reflected->name,
                      .resource_class = strchr(REGISTER_LETTERS, facts->register_class) - &REGISTER_LETTERS[0],
                      .kind = reflected->shape.kind,
                      .space = facts->register_space,
                      .first = facts->has_register ? facts->register_index : NO_REGISTER,
                      .count = reflected->count ? reflected->count : UINT32_MAX,
                      .is_coherent = flags & RESOURCE_COHERENT,
                      .is_reorder_coherent = flags & RESOURCE_REORDER_COHERENT,
                      .is_ordered = flags & RESOURCE_ORDERED,
                      .is_in_heap = flags & RESOURCE_IN_HEAP,
                      .reflected = reflected};
}

static int compare_declarations(const void *a, const void *b) {
    const ReflectedResource *left = ((const Resource *)a)->reflected, *right = ((const Resource *)b)->reflected;
    return left->shape.order != right->shape.order ? compare_words(&left->shape.order, &right->shape.order)
                                                   : compare_words(&left->variable, &right->variable);
}

void start_resources(Shader *shader) {
    Arena *arena = shader->dx->arena;
    Resources *resources = shader->resources = NEW(arena, Resources);
    resources->types.arena = arena;
    Reflection *reflection = reflect_module(arena, shader->module, NULL);
    reflect_registers(arena, shader->module, reflection);
    FOR_EACH(const ReflectedResource, reflected, reflection->resources)
        if (reflected->shape.kind)
            ARRAY_PUSH(arena, resources->table, resource_from(reflected));
    if (resources->table.count)
        qsort(resources->table.items, resources->table.count, sizeof(Resource), compare_declarations);
    resources->by_id = NEW_ARRAY(arena, Resource *, 2 * (size_t)shader->module->ids.count);
    FOR_EACH(Resource, resource, resources->table)
        resources->by_id[2 * resource->reflected->variable + (resource->resource_class == CLASS_SAMPLER)] = resource;
}

static void check_declaration(Shader *shader, const Resource *resource) {
    uint32_t size = resource->reflected->shape.size;
    if (resource->kind == KIND_CONSTANT_BUFFER && size > LARGEST_CONSTANT_BUFFER)
        dxil_error(shader, "'%s' has %u bytes, and in Direct3D a constant buffer has at most %d [constant-buffer-size]",
                   resource->name, size, LARGEST_CONSTANT_BUFFER);
    if (resource->kind == KIND_STRUCTURED_BUFFER && size > LARGEST_ELEMENT)
        dxil_error(shader, "an element of '%s' has %u bytes, and in Direct3D it has at most %d [element-size]",
                   resource->name, size, LARGEST_ELEMENT);
    if (resource->is_ordered && shader->stage != KILN_STAGE_FRAGMENT && shader->stage != KILN_STAGE_LIBRARY)
        dxil_error(shader, "only a pixel shader can use the rasterizer-ordered view '%s' [ordered-view-stage]",
                   resource->name);
    if (resource->is_in_heap)
        need_model(shader, 6, "a descriptor heap");
    else if (resource->first == NO_REGISTER && shader->stage != KILN_STAGE_LIBRARY)
        dxil_error(shader, "'%s' needs a binding, from which its register follows [binding-needed]", resource->name);
    if (resource->resource_class == CLASS_UAV && is_multisampled(resource->kind))
        need_model(shader, 7, "a writable multisampled texture");
    if (resource->is_reorder_coherent)
        need_model(shader, 9, "a reordercoherent view");
}

static DxValue *create_stand_in(Shader *shader, const Resource *resource, DxValue *index, bool is_non_uniform) {
    DxModule *dx = shader->dx;
    return dx_call(shader, DX_CREATE_HANDLE, NULL,
                   LIST(dx_number(dx, resource->resource_class),
                        dx_number(dx, (uint32_t)(resource - shader->resources->table.items)), index,
                        flag_value(shader, is_non_uniform)));
}

Resource *resource_of_handle(const Shader *shader, DxValue *handle) {
    if (dx_operation_of(handle) != DX_CREATE_HANDLE)
        return NULL;
    return &shader->resources->table.items[number_in(dx_operand(handle, STAND_IN_RANGE))];
}

static DxValue *only_handle(Shader *shader, Resource *resource) {
    if (resource->routine == shader->routine)
        return resource->handle;
    DxPosition position = dx_move_to_entry(shader->dx);
    resource->routine = shader->routine;
    resource->handle = create_stand_in(shader, resource, dx_number(shader->dx, 0), false);
    shader->dx->position = position;
    return resource->handle;
}

static DxValue *take_index(Shader *shader, Pointer *pointer, const ReflectedType *type) {
    DxModule *dx = shader->dx;
    DxValue *index = NULL;
    FOR_EACH(const ReflectedDimension, dimension, type->dimensions) {
        DxValue *step = pointer->steps++->index;
        pointer->depth--;
        index =
            index ? dx_binary(dx, OP_ADD, dx_binary(dx, OP_MUL, index, dx_number(dx, dimension->length)), step) : step;
    }
    return index;
}

static Resource *resource_at(Shader *shader, const Pointer *pointer, bool of_sampler) {
    Resource **pair = &shader->resources->by_id[2 * (size_t)pointer->root->result];
    bool is_combined = kind_of(shader, innermost_type(shader, pointer->type)) == SpvOpTypeSampledImage;
    Resource *resource = pair[of_sampler] || is_combined ? pair[of_sampler] : pair[!of_sampler];
    if (pointer->root->opcode != SpvOpVariable || pointer->storage == SpvStorageClassFunction)
        dxil_lacks(shader, "resources that are chosen at run time");
    else if (!resource)
        dxil_error(shader, "Direct3D has no resource like '%s' [not-in-direct3d]",
                   name_of(shader, pointer->root->result));
    else if (pointer->depth < resource->reflected->type.dimensions.count)
        dxil_lacks(shader, "copies of arrays of resources");
    else
        return resource;
    return NULL;
}

static bool has_mask(const Instruction *instruction, uint32_t position, uint32_t mask) {
    return position < instruction->operand_count && instruction->operands[position] & mask;
}

// Under Vulkan's memory model, coherence is marked on each access and not on the variable.
static bool is_coherent_access(const Instruction *access) {
    const uint32_t of_pointers = SpvMemoryAccessNonPrivatePointerMask | SpvMemoryAccessVolatileMask;
    const uint32_t of_texels = SpvImageOperandsNonPrivateTexelMask | SpvImageOperandsVolatileTexelMask;
    switch (access->opcode) {
    case SpvOpLoad: return has_mask(access, 1, of_pointers);
    case SpvOpStore:
    case SpvOpCopyMemory: return has_mask(access, 2, of_pointers);
    case SpvOpImageRead:
    case SpvOpImageSparseRead: return has_mask(access, 2, of_texels);
    case SpvOpImageWrite: return has_mask(access, 3, of_texels);
    default: return false;
    }
}

ResourceHandle take_descriptor(Shader *shader, Pointer *pointer, bool of_sampler) {
    Resource *resource = resource_at(shader, pointer, of_sampler);
    if (!resource)
        return (ResourceHandle){0};
    if (!resource->first_use) {
        resource->first_use = shader->current;
        check_declaration(shader, resource);
    }
    if (!shader->options->is_from_hlsl && resource->resource_class == CLASS_UAV)
        resource->is_coherent |= is_coherent_access(shader->current);
    DxValue *index = take_index(shader, pointer, &resource->reflected->type);
    if (!index)
        return (ResourceHandle){resource, only_handle(shader, resource)};
    return (ResourceHandle){
        resource, create_stand_in(shader, resource, index, pointer->is_non_uniform && !dx_is_constant(index))};
}

// NonUniform may be on any copy between the load and this value.
static bool is_marked_non_uniform(const Shader *shader, Id id, bool of_sampler) {
    const Instruction *value = definition_of(shader, id);
    // In HLSL, a sampled image is marked only because its image or its sampler is.
    if (value->flags & VALUE_NON_UNIFORM && !(value->opcode == SpvOpSampledImage && shader->options->is_from_hlsl))
        return true;
    if (value->opcode == SpvOpSampledImage)
        return is_marked_non_uniform(shader, value->operands[of_sampler], of_sampler);
    return (value->opcode == SpvOpImage || value->opcode == SpvOpCopyObject) &&
           is_marked_non_uniform(shader, value->operands[0], of_sampler);
}

ResourceHandle descriptor_of(Shader *shader, Id id, bool of_sampler) {
    const Instruction *source = descriptor_source(shader->module, id, of_sampler);
    bool is_pointer = is_pointer_id(shader, source->result);
    if (source->opcode == SpvOpPhi || source->opcode == SpvOpSelect || (!is_pointer && source->opcode != SpvOpLoad)) {
        dxil_lacks(shader, "resources that are chosen at run time");
        return (ResourceHandle){0};
    }
    Pointer pointer = pointer_of(shader, is_pointer ? source->result : source->operands[0]);
    pointer.is_non_uniform |= is_marked_non_uniform(shader, id, of_sampler);
    return take_descriptor(shader, &pointer, of_sampler);
}
