// Gives every resource its descriptor set and binding. All that are declared take part, used or not, so that the
// entry points of one file agree.
#include "hlsl/vulkan/vulkan.h"

#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/variables.h"
#include "spirv/bindings.h"

typedef struct BoundResource {
    Variable *variable;
    Type *type;     // without its arrays
    uint32_t count; // of its bindings
    HlslSlot slot, counter;
} BoundResource;

typedef struct Binder {
    Lowerer *lowerer;
    const HlslOptions *options;
    BindingAllocator allocator;
    ARRAY(BoundResource) resources;
    Map by_variable;
} Binder;

static bool is_live(const Lowerer *lowerer, Id id) {
    return id && module_definition(lowerer->module, id);
}

static bool is_heap(const BoundResource *resource) {
    return type_is_object(resource->type, OBJECT_HEAP);
}

static bool is_used(const Binder *binder, const BoundResource *resource, bool of_counter) {
    for (const Descriptor *descriptor = descriptors_of(binder->lowerer, resource->variable); descriptor;
         descriptor = descriptor->next) {
        if (is_live(binder->lowerer, of_counter ? descriptor->counter : descriptor->id))
            return true;
    }
    return false;
}

static char class_of(const Binder *binder, const BoundResource *resource) {
    const Declared *declared = &resource->variable->declared;
    if (find_attribute(declared->attributes, "vk::combinedimagesampler"))
        return 't';
    Type *first = type_leaf(binder->lowerer->types, declared->type, 0);
    return declared->slot.class ? declared->slot.class : type_is_resource(first) ? first->object->register_class : 't';
}

static uint32_t shift_of(const Binder *binder, char class, uint32_t space) {
    uint32_t amount = 0;
    FOR_EACH(const HlslShift, shift, binder->options->shifts) {
        if (shift->register_class == class && (shift->space == space || shift->space == HLSL_ALL_SPACES))
            amount = shift->amount;
    }
    return amount;
}

static uint32_t space_of(const Binder *binder, const BoundResource *resource) {
    const Register *slot = &resource->variable->declared.slot;
    return slot->has_space ? slot->space : binder->options->default_space;
}

static HlslSlot reserve(Binder *binder, uint32_t set, uint32_t binding, uint32_t count) {
    bindings_reserve(&binder->allocator, set, binding, count);
    return (HlslSlot){true, binding, set};
}

static HlslSlot allocate(Binder *binder, const BoundResource *resource, uint32_t set) {
    uint32_t lowest = binder->options->shift_implicit_bindings ? shift_of(binder, class_of(binder, resource), set) : 0;
    return (HlslSlot){true, bindings_allocate(&binder->allocator, set, lowest, resource->count), set};
}

static HlslSlot mapped_slot(const Binder *binder, const BoundResource *resource) {
    const Register *written = &resource->variable->declared.slot;
    for (uint32_t i = binder->options->register_slots.count; i-- > 0;) { // the last one counts
        const HlslRegisterSlot *mapping = &binder->options->register_slots.items[i];
        if (mapping->register_class == written->class && mapping->index == written->index &&
            mapping->space == space_of(binder, resource))
            return (HlslSlot){true, mapping->slot.binding, mapping->slot.set};
    }
    binder->lowerer->location = resource->variable->declared.location;
    reject(binder->lowerer, "once registers are mapped with -fvk-bind-register, '%s' must be too [unmapped-register]",
           resource->variable->declared.name->text);
}

static HlslSlot chosen_slot(const Binder *binder, const BoundResource *resource) {
    const HlslOptions *options = binder->options;
    const Declared *declared = &resource->variable->declared;
    const Attribute *attribute = find_attribute(declared->attributes, "vk::binding");
    HlslSlot heap = resource->type->length ? options->sampler_heap_slot : options->resource_heap_slot;
    if (is_heap(resource) && (heap.given || !options->register_slots.count))
        return heap;
    if (declared->name->text[0] == '$' && options->globals_slot.given)
        return options->globals_slot;
    if (options->register_slots.count)
        return mapped_slot(binder, resource);
    if (attribute)
        return (HlslSlot){true, attribute_number(attribute, 0),
                          attribute->arguments.count > 1 ? attribute_number(attribute, 1) : options->default_space};
    uint32_t space = space_of(binder, resource);
    return (HlslSlot){declared->slot.class != 0,
                      declared->slot.index + shift_of(binder, class_of(binder, resource), space), space};
}

static void reserve_chosen(Binder *binder, BoundResource *resource) {
    resource->slot = chosen_slot(binder, resource);
    if (resource->slot.given)
        reserve(binder, resource->slot.set, resource->slot.binding, resource->count);
    const Attribute *counter = find_attribute(resource->variable->declared.attributes, "vk::counter_binding");
    bool is_ignored = type_is_object(resource->type, OBJECT_STRUCTURED_BUFFER) && !binder->options->checked_bindings &&
                      !is_used(binder, resource, true);
    if (counter && !is_ignored)
        resource->counter = reserve(binder, resource->slot.set, attribute_number(counter, 0), 1);
    else if (is_heap(resource) && binder->options->counter_heap_slot.given)
        resource->counter =
            reserve(binder, binder->options->counter_heap_slot.set, binder->options->counter_heap_slot.binding, 1);
}

static void allocate_counter(Binder *binder, BoundResource *resource) {
    binder->lowerer->location = resource->variable->declared.location;
    if (!resource->counter.given && binder->options->register_slots.count)
        reject(binder->lowerer, "-fvk-bind-register cannot place the counter of '%s' [unmapped-register]",
               resource->variable->declared.name->text);
    if (!resource->counter.given)
        resource->counter = allocate(binder, resource, is_heap(resource) ? 0 : resource->slot.set);
}

// The order is DXC's: resources as they are declared, then the counters as code asks for them, then the heaps.
static void allocate_rest(Binder *binder) {
    bool ignores_use = binder->options->checked_bindings;
    FOR_EACH(BoundResource, resource, binder->resources) {
        if (!resource->slot.given && !is_heap(resource))
            resource->slot = allocate(binder, resource, resource->slot.set);
        if (type_is_object(resource->type, OBJECT_APPEND_BUFFER) ||
            type_is_object(resource->type, OBJECT_CONSUME_BUFFER))
            allocate_counter(binder, resource);
    }
    FOR_EACH(BoundResource, resource, binder->resources) {
        if (ignores_use && has_counter(binder->lowerer, resource->type))
            allocate_counter(binder, resource);
    }
    FOR_EACH(Variable *, variable, binder->lowerer->counted) {
        BoundResource *resource = map_get(&binder->by_variable, (Bytes){(const char *)variable, sizeof *variable});
        if (!is_heap(resource) && (!ignores_use || is_used(binder, resource, true)))
            allocate_counter(binder, resource);
    }
    FOR_EACH(BoundResource, resource, binder->resources) {
        if (!is_heap(resource) && is_used(binder, resource, true))
            allocate_counter(binder, resource);
    }
    for (uint32_t holds_samplers = 0; holds_samplers < 2; holds_samplers++) {
        FOR_EACH(BoundResource, heap, binder->resources) {
            if (is_heap(heap) && heap->type->length == holds_samplers && !heap->slot.given &&
                (ignores_use || descriptors_of(binder->lowerer, heap->variable)))
                heap->slot = allocate(binder, heap, 0);
        }
    }
    FOR_EACH(BoundResource, heap, binder->resources) {
        if (is_heap(heap) && is_used(binder, heap, true))
            allocate_counter(binder, heap);
    }
}

static bool is_sampler(const BoundResource *resource) {
    return type_is_resource(resource->type) && resource->type->object->register_class == 's';
}

// Views of one kind may share a binding on purpose, as in bindless tables, if the source says so with vk::binding.
static bool can_share(const BoundResource *a, const BoundResource *b) {
    const BoundResource *other = is_sampler(a) ? b : is_sampler(b) ? a : NULL;
    if (other && type_is_object(other->type, OBJECT_IMAGE) && other->type->object->register_class == 't')
        return true;
    const Declared *first = &a->variable->declared, *second = &b->variable->declared;
    bool are_explicit =
        find_attribute(first->attributes, "vk::binding") && find_attribute(second->attributes, "vk::binding");
    return are_explicit ||
           (first->slot.class && first->slot.class == second->slot.class && first->slot.index == second->slot.index);
}

static void reject_collisions(Binder *binder) {
    Lowerer *lowerer = binder->lowerer;
    Map owners = {.arena = lowerer->arena};
    FOR_EACH(BoundResource, resource, binder->resources) {
        if (!is_used(binder, resource, false))
            continue;
        MapEntry *entry =
            map_entry(&owners, (Bytes){(const char *)(uint32_t[]){resource->slot.set, resource->slot.binding},
                                       2 * sizeof(uint32_t)});
        const BoundResource *earlier = entry->value;
        if (earlier && !can_share(earlier, resource)) {
            const Declared *declared = &resource->variable->declared;
            report(lowerer->program, KILN_SEVERITY_ERROR, declared->location,
                   "'%s' and '%s' both land on binding %u of set %u; move one class of registers, as with `shift = %c "
                   "100 %u`, or use [[vk::binding]] [binding-collision]",
                   earlier->variable->declared.name->text, declared->name->text, resource->slot.binding,
                   resource->slot.set, class_of(binder, resource), resource->slot.set);
            report(lowerer->program, KILN_SEVERITY_NOTE, earlier->variable->declared.location,
                   "the other is declared here");
        }
        if (!earlier || is_sampler(earlier))
            entry->value = resource;
    }
}

static void decorate_slot(Module *module, Id id, HlslSlot slot, uint32_t offset) {
    Decoration *binding = (Decoration *)module_find_decoration(module, id, NO_MEMBER, SpvDecorationBinding);
    if (!binding)
        binding = module_decorate(module, id, NO_MEMBER, SpvDecorationBinding, OPERANDS(0));
    binding->values[0] = slot.binding + offset;
    module_decorate(module, id, NO_MEMBER, SpvDecorationDescriptorSet, OPERANDS(slot.set));
}

static void decorate_descriptor(Lowerer *lowerer, const BoundResource *resource, const Descriptor *descriptor) {
    Module *module = lowerer->module;
    const Declared *declared = &resource->variable->declared;
    bool has_live_counter = is_live(lowerer, descriptor->counter);
    if (has_live_counter)
        decorate_slot(module, descriptor->counter, resource->counter, descriptor->offset);
    if (!is_live(lowerer, descriptor->id))
        return;
    decorate_slot(module, descriptor->id, resource->slot, descriptor->offset);
    if (!has_live_counter)
        module_id(module, descriptor->id)->facts->counter = 0;
    else if (lowerer->options->reflection_decorations)
        module_decorate(module, descriptor->id, NO_MEMBER, SpvDecorationCounterBuffer, OPERANDS(descriptor->counter))
            ->opcode = SpvOpDecorateId;
    const Type *type = type_without_arrays(descriptor->type);
    if (type->object->class == OBJECT_IMAGE && type->object->form == SpvDimSubpassData) {
        const Attribute *index = find_attribute(declared->attributes, "vk::input_attachment_index");
        lowerer->location = declared->location;

        if (!index && descriptor->type == type)
            reject(lowerer, "the subpass input '%s' needs [[vk::input_attachment_index]] [missing-attribute]",
                   declared->name->text);
        if (index)
            module_decorate(module, descriptor->id, NO_MEMBER, SpvDecorationInputAttachmentIndex,
                            OPERANDS(attribute_number(index, 0)));
    }
}

void assign_bindings(Lowerer *lowerer) {
    Binder binder = {.lowerer = lowerer,
                     .options = lowerer->options,
                     .allocator = binding_allocator_create(lowerer->arena),
                     .by_variable.arena = lowerer->arena};
    // As in DXC, one struct of resources makes every array reserve a binding for each of its elements.
    bool counts_elements = lowerer->options->flatten_resource_arrays;
    FOR_EACH(Variable *, variable, lowerer->program->globals)
        counts_elements |=
            takes_binding(*variable) && type_without_arrays((*variable)->declared.type)->kind == TYPE_STRUCT;
    FOR_EACH(Variable *, entry, lowerer->program->globals) {
        Variable *variable = *entry;
        Type *type = type_without_arrays(variable->declared.type);
        if (takes_binding(variable))
            ARRAY_PUSH(lowerer->arena, binder.resources,
                       (BoundResource){.variable = variable,
                                       .type = type,
                                       .count = counts_elements ? MAX(variable->declared.type->leaf_count, 1u) : 1});
    }
    FOR_EACH(BoundResource, resource, binder.resources) {
        map_entry(&binder.by_variable, BYTES_OF(resource->variable))->value = resource;
        reserve_chosen(&binder, resource);
    }
    allocate_rest(&binder);
    if (binder.options->checked_bindings)
        reject_collisions(&binder);
    FOR_EACH(const BoundResource, resource, binder.resources) {
        for (const Descriptor *descriptor = descriptors_of(lowerer, resource->variable); descriptor;
             descriptor = descriptor->next)
            decorate_descriptor(lowerer, resource, descriptor);
    }
}
