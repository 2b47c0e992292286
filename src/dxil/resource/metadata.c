// The lists of resources in the metadata and in PSV0.
#include "container/resources.h"
#include "dxil/resource/access.h"

const ResourceClass runtime_order[CLASS_COUNT] = {CLASS_CBV, CLASS_SAMPLER, CLASS_SRV, CLASS_UAV};

ElementType stored_element(const Resource *resource) {
    ElementType element = resource->reflected->shape.element;
    if (element == ELEMENT_SNORM16 || element == ELEMENT_UNORM16) // which the validator refuses
        return normalized_element(32, element == ELEMENT_SNORM16);
    bool is_wide = element == ELEMENT_INT64 || element == ELEMENT_UINT64 || element == ELEMENT_FLOAT64 ||
                   element >= ELEMENT_SNORM64;
    return is_wide || element == ELEMENT_BOOL || resource->kind == KIND_TEXTURE_BUFFER ? ELEMENT_UINT32 : element;
}

static DxValue *tags_node(Shader *shader, const Resource *resource) {
    DxModule *dx = shader->dx;
    DxValues tags = {0};
    uint32_t size = resource->reflected->shape.size;
    if (is_typed(resource->kind) || resource->kind == KIND_TEXTURE_BUFFER)
        add_tag(dx, &tags, RESOURCE_TAG_ELEMENT, dx_number(dx, stored_element(resource)));
    else if (resource->kind == KIND_ACCELERATION_STRUCTURE)
        add_tag(dx, &tags, RESOURCE_TAG_ELEMENT, dx_number(dx, ELEMENT_INT32));
    else if (resource->kind == KIND_STRUCTURED_BUFFER)
        add_tag(dx, &tags, RESOURCE_TAG_STRIDE, dx_number(dx, size));
    else if (resource->kind >= KIND_FEEDBACK_2D)
        add_tag(dx, &tags, RESOURCE_TAG_FEEDBACK, dx_number(dx, size));
    if (resource->has_wide_atomics)
        add_tag(dx, &tags, RESOURCE_TAG_WIDE_ATOMICS, dx_number(dx, 1));
    if (resource->is_reorder_coherent)
        add_tag(dx, &tags, RESOURCE_TAG_REORDER_COHERENT, flag_value(shader, true));
    return tags.count ? dx_node(shader->dx, tags.items, tags.count) : NULL;
}

static void append_class_items(Shader *shader, DxValues *items, const Resource *resource) {
    DxModule *dx = shader->dx;
    const ResourceShape *shape = &resource->reflected->shape;
    switch (resource->resource_class) {
    case CLASS_SRV:
        append(shader, items, dx_number(dx, resource->kind));
        append(shader, items, dx_number(dx, is_multisampled(resource->kind) ? shape->size : 0));
        break;
    case CLASS_UAV:
        append(shader, items, dx_number(dx, resource->kind));
        append(shader, items, flag_value(shader, resource->is_coherent));
        append(shader, items, flag_value(shader, resource->has_counter));
        append(shader, items, flag_value(shader, resource->is_ordered));
        break;
    case CLASS_CBV: append(shader, items, dx_number(dx, shape->size)); break;
    default: append(shader, items, dx_number(dx, !!(shape->flags & RESOURCE_COMPARES))); break;
    }
}

// Outside of libraries only the reflection has the names.
static DxValue *resource_node(Shader *shader, Resource *resource) {
    DxModule *dx = shader->dx;
    DxValues items = {0};
    append(shader, &items, dx_number(dx, resource->id));
    append(shader, &items, typed_symbol(shader, resource));
    append(shader, &items, dx_text(dx, resource->symbol ? resource->name : ""));
    append(shader, &items, dx_number(dx, resource->space));
    append(shader, &items, dx_number(dx, resource->first));
    append(shader, &items, dx_number(dx, resource->count));
    append_class_items(shader, &items, resource);
    append(shader, &items, tags_node(shader, resource));
    return resource->node = dx_node(dx, items.items, items.count);
}

DxValue *resources_node(Shader *shader) {
    DxValue *lists[CLASS_COUNT] = {0};
    bool has_any = false;
    for (int i = 0; i < CLASS_COUNT; i++) {
        DxValues nodes = {0};
        FOR_EACH(Resource *, resource, shader->resources->used[i])
            append(shader, &nodes, resource_node(shader, *resource));
        lists[i] = nodes.count ? dx_node(shader->dx, nodes.items, nodes.count) : NULL;
        has_any |= nodes.count;
    }
    return has_any ? dx_node(shader->dx, lists, CLASS_COUNT) : NULL;
}

static uint32_t binding_type(const Resource *resource) {
    enum { RAW = 1, STRUCTURED };
    if (resource->resource_class >= CLASS_CBV)
        return resource->resource_class == CLASS_CBV ? BINDING_TYPE_CBV : BINDING_TYPE_SAMPLER;
    bool is_raw = resource->kind == KIND_RAW_BUFFER || resource->kind == KIND_ACCELERATION_STRUCTURE;
    uint32_t form = is_raw ? RAW : resource->kind == KIND_STRUCTURED_BUFFER ? STRUCTURED : 0;
    return resource->has_counter ? BINDING_TYPE_UAV_WITH_COUNTER
                                 : (resource->resource_class == CLASS_UAV ? BINDING_TYPE_UAV : BINDING_TYPE_SRV) + form;
}

Bytes resource_bindings(Shader *shader) {
    enum { RECORD_WORDS = 6, OLD_RECORD_WORDS = 4 };
    uint32_t size = (shader->validator < 6 ? OLD_RECORD_WORDS : RECORD_WORDS) * WORD_SIZE;
    const ResourceList *used = shader->resources->used;
    Buffer bytes = {.arena = shader->dx->arena};
    uint32_t head[] = {used[0].count + used[1].count + used[2].count + used[3].count, size};
    buffer_append(&bytes, head, head[0] ? sizeof head : sizeof head[0]);
    for (size_t i = 0; i < CLASS_COUNT; i++) {
        FOR_EACH(Resource *const, entry, used[runtime_order[i]]) {
            const Resource *resource = *entry;
            uint32_t record[RECORD_WORDS] = {binding_type(resource),  resource->space, resource->first,
                                             last_register(resource), resource->kind,  resource->has_wide_atomics};
            buffer_append(&bytes, record, size);
        }
    }
    return buffer_bytes(&bytes);
}
