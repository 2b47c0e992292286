// The variables that resources are bound to.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/variables.h"

#include "base/strings.h"

Id descriptor_array(Lowerer *lowerer, const Type *type, Id element) {
    if (type->kind != TYPE_ARRAY)
        return element;
    if (!type->length)
        return module_intern(lowerer->module, SpvOpTypeRuntimeArray, 0, OPERANDS(element));
    return module_intern(lowerer->module, SpvOpTypeArray, 0,
                         OPERANDS(element, constant_uint(lowerer, type->leaf_count)));
}

static SpvStorageClass descriptor_class(const Lowerer *lowerer, const Type *resource) {
    return is_buffer(resource) ? buffer_storage(lowerer, resource).class : SpvStorageClassUniformConstant;
}

static void describe(Lowerer *lowerer, const Descriptor *descriptor, const char *name) {
    const Variable *variable = descriptor->variable;
    const Declared *declared = &variable->declared;
    Type *resource = type_without_arrays(descriptor->type);
    HlslFacts *facts = add_facts(lowerer, descriptor->id, name);
    facts->register_class = resource->object->register_class;
    facts->type_name = !variable->is_block            ? resource->object->name
                       : facts->register_class == 'b' ? "cbuffer"
                                                      : "tbuffer";
    facts->has_register = declared->slot.class == facts->register_class;
    facts->register_index = declared->slot.index + descriptor->offset;
    facts->register_space = declared->slot.space;
    facts->counter = descriptor->counter;
    // The real binding is assigned later; the passes recognise a resource by this decoration.
    module_decorate(lowerer->module, descriptor->id, NO_MEMBER, SpvDecorationBinding, OPERANDS(0));
    if (lowerer->options->reflection_decorations && resource->object->register_class != 's') {
        const char *kind = text_lower(lowerer->arena, facts->type_name);
        bool has_element = resource->element && !variable->is_block;
        module_decorate_with_text(
            lowerer->module, descriptor->id, NO_MEMBER, SpvDecorationUserTypeGOOGLE,
            has_element ? text_format(lowerer->arena, "%s:<%s>", kind, type_name(lowerer->arena, resource->element))
                        : kind);
    }
    if (variable->is_block)
        module_id(lowerer->module, descriptor_type(lowerer, resource))->name =
            text_format(lowerer->arena, "type.%s", name);
    if (descriptor->modifiers & MODIFIER_COHERENT || resource->object->flags & OBJECT_ORDERED)
        module_decorate(lowerer->module, descriptor->id, NO_MEMBER, SpvDecorationCoherent, NULL, 0);
    lowerer->has_ordered_views |= !!(resource->object->flags & OBJECT_ORDERED);
    apply_decorations(lowerer, descriptor->id, NO_MEMBER, declared->attributes);
}

Descriptor *descriptor_create(Lowerer *lowerer, Descriptor part, const char *name) {
    Type *type = part.type, *resource = type_without_arrays(type);
    Descriptor *descriptor = arena_copy(lowerer->arena, &part, sizeof part);
    if (part.numbers)
        return descriptor;
    if (!type_is_resource(resource)) {
        lowerer->location = part.variable->declared.location;
        reject(lowerer,
               "'%s' is not a resource, so it must be static or in a constant buffer of its own [not-a-resource]",
               name);
    }
    SpvStorageClass class = descriptor_class(lowerer, resource);
    if (has_counter(lowerer, resource))
        descriptor->counter = add_variable(lowerer, class, descriptor_array(lowerer, type, counter_type(lowerer)),
                                           text_format(lowerer->arena, "counter.var.%s", name), 0);
    descriptor->id =
        add_variable(lowerer, class, descriptor_array(lowerer, type, descriptor_type(lowerer, resource)), name, 0);
    describe(lowerer, descriptor, name);
    return descriptor;
}

// Whether its parts have variables and bindings of their own.
static bool is_split(const Lowerer *lowerer, Type *type) {
    return type_without_arrays(type)->kind == TYPE_STRUCT ||
           (type->kind == TYPE_ARRAY && type->length && lowerer->options->flatten_resource_arrays &&
            lowerer->target->flattens_resource_arrays);
}

// Whether the type holds only numbers. An empty struct does not count, since its Descriptor would have the next
// member's offset.
static bool is_numbers(const Type *type) {
    return !type->has_objects && type->leaf_count;
}

static const Place *numbers_in(Lowerer *lowerer, const Place *whole, const Field *field, uint32_t index) {
    for (uint32_t i = 0; whole && i < place_part_count(whole->type); i++) {
        if (field ? whole->type->record->fields.items[i]->declared.name != field->declared.name : i != index)
            continue;
        Place part = place_part(lowerer, *whole, i);
        return arena_copy(lowerer->arena, &part, sizeof part);
    }
    return NULL;
}

// Returns the end of the list.
static Descriptor **add_descriptors(Lowerer *lowerer, Descriptor **link, Descriptor whole, const char *name) {
    Type *type = whole.type;
    if (!is_split(lowerer, type) || (whole.numbers && is_numbers(type))) {
        whole.numbers = type->has_objects ? NULL : whole.numbers;
        *link = descriptor_create(lowerer, whole, name);
        return &(*link)->next;
    }
    if (type_is_unsized(type))
        reject_unsupported(lowerer, "an unbounded array of structs that hold resources [unbounded-struct-array]");
    Descriptor part = whole;
    for (uint32_t i = 0; i < place_part_count(type); i++) {
        const Field *field = type->kind == TYPE_STRUCT ? type->record->fields.items[i] : NULL;
        const char *part_name = !field ? text_format(lowerer->arena, "%s[%u]", name, i)
                                : field->is_base
                                    ? name
                                    : text_format(lowerer->arena, "%s.%s", name, field->declared.name->text);
        part.type = field ? field->declared.type : type->element;
        part.modifiers = whole.modifiers | (field ? field->declared.modifiers : 0);
        part.numbers = numbers_in(lowerer, whole.numbers, field, i);
        link = add_descriptors(lowerer, link, part, part_name);
        part.offset += part.type->leaf_count;
    }
    return link;
}

void declare_resource(Lowerer *lowerer, Variable *variable) {
    const Declared *declared = &variable->declared;
    if (descriptors_of(lowerer, variable) || type_is_object(declared->type, OBJECT_HEAP))
        return;
    Descriptor whole = {.variable = variable, .type = declared->type, .modifiers = declared->modifiers};
    Place numbers;
    if (variable->numbers) {
        Id block = load(lowerer, resource_place(lowerer, variable->block));
        numbers =
            place_member_of(lowerer, buffer_block(lowerer, block, variable->block->declared.type), variable->numbers);
        whole.numbers = &numbers;
    }
    add_descriptors(lowerer, &lowered_variable(lowerer, variable)->descriptors, whole, declared->name->text);
}

Place descriptor_place(Descriptor *first, Type *type) {
    return (Place){.kind = PLACE_DESCRIPTOR, .type = type, .descriptor = first};
}

Place resource_place(Lowerer *lowerer, Variable *variable) {
    if (type_is_object(variable->declared.type, OBJECT_HEAP))
        reject(lowerer, "a descriptor heap can only be indexed [heap-not-by-name]");
    declare_resource(lowerer, variable);
    return descriptor_place(descriptors_of(lowerer, variable), variable->declared.type);
}

Place descriptor_part(Place place, Type *part, uint32_t first_leaf) {
    Descriptor *first = place.descriptor;
    while (first->next && first->offset < place.descriptor->offset + first_leaf)
        first = first->next;
    return first->numbers && is_numbers(part) ? *first->numbers : descriptor_place(first, part);
}

Place descriptor_element(Lowerer *lowerer, Place place, Id index, Type *element) {
    uint32_t known;
    if (is_split(lowerer, place.type) && constant_value(lowerer, index, &known))
        return descriptor_part(place, element, MIN(known, place.type->length - 1) * element->leaf_count);
    if (is_split(lowerer, place.type) && has_counter(lowerer, element))
        require_portable(lowerer, "a computed index into a flattened array of buffers with counters");
    if (is_split(lowerer, place.type))
        return place_element(lowerer, value_place(load(lowerer, place), place.type), index, element);
    if (place.index) {
        Type *number = scalar_type(lowerer, SCALAR_UINT);
        Id start = emit(lowerer, SpvOpIMul, number, OPERANDS(place.index, constant_uint(lowerer, place.type->length)));
        index = emit(lowerer, SpvOpIAdd, number, OPERANDS(start, index));
    }
    place.index = index;
    place.type = element;
    return place;
}

static Id element_pointer(Lowerer *lowerer, const Place *place, Id variable, Id type) {
    if (!place->index)
        return variable;
    Id pointer = pointer_type(lowerer, descriptor_class(lowerer, place->type), type);
    return emit_raw(lowerer, SpvOpAccessChain, pointer, OPERANDS(variable, place->index))->result;
}

static Id fetch_descriptor(Lowerer *lowerer, Place place) {
    Type *type = place.type;
    if (type_is_aggregate(type)) {
        if (type_is_unsized(type))
            reject(lowerer, "an unbounded array cannot be copied [unbounded-array-copy]");
        return load_in_parts(lowerer, place);
    }
    Id pointer = element_pointer(lowerer, &place, place.descriptor->id, descriptor_type(lowerer, type));
    if (!is_buffer(type))
        return emit(lowerer, SpvOpLoad, type, OPERANDS(pointer));
    if (!place.descriptor->counter)
        return pointer;
    Id counter = element_pointer(lowerer, &place, place.descriptor->counter, counter_type(lowerer));
    return emit(lowerer, SpvOpCompositeConstruct, type, OPERANDS(pointer, counter));
}

Id load_descriptor(Lowerer *lowerer, Place place) {
    if (type_is_object(place.type, OBJECT_STRUCTURED_BUFFER) && place.type->object->register_class == 'u')
        ARRAY_PUSH(lowerer->arena, lowerer->counted, place.descriptor->variable);
    return fetch_descriptor(lowerer, place);
}

Id lower_resource(Lowerer *lowerer, const Expr *expr) {
    Place place = lower_place(lowerer, expr);
    return place.kind == PLACE_DESCRIPTOR ? fetch_descriptor(lowerer, place) : load(lowerer, place);
}

Id buffer_pointer(Lowerer *lowerer, Id buffer, Type *type, bool of_counter) {
    if (!has_counter(lowerer, type))
        return buffer;
    Id pointer = module_definition(lowerer->module, lower_type(lowerer, type))->operands[of_counter];
    return emit_raw(lowerer, SpvOpCompositeExtract, pointer, OPERANDS(buffer, of_counter))->result;
}

Place buffer_block(Lowerer *lowerer, Id buffer, Type *type) {
    Storage storage = buffer_storage(lowerer, type);
    storage.block = descriptor_type(lowerer, type);
    return memory_place(buffer_pointer(lowerer, buffer, type, false), type->element, storage);
}

Place buffer_element(Lowerer *lowerer, Id buffer, Type *type, Id index) {
    Type *element = type->element ? type->element : scalar_type(lowerer, SCALAR_UINT);
    return with_step(lowerer,
                     with_step(lowerer, buffer_block(lowerer, buffer, type), constant_uint(lowerer, 0), element), index,
                     element);
}

bool takes_binding(const Variable *variable) {
    return variable->kind == VARIABLE_RESOURCE &&
           (!variable->is_block || variable->declared.type->element->record->fields.count);
}
