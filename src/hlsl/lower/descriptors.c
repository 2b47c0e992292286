// The variables that resources are bound to.
#include "hlsl/lower/lower.h"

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
    if (variable->is_block)
        module_id(lowerer->module, descriptor_type(lowerer, resource))->name =
            text_format(lowerer->arena, "type.%s", name);
    if (declared->modifiers & MODIFIER_COHERENT || resource->object->flags & OBJECT_ORDERED)
        module_decorate(lowerer->module, descriptor->id, NO_MEMBER, SpvDecorationCoherent, NULL, 0);
    lowerer->has_ordered_views |= !!(resource->object->flags & OBJECT_ORDERED);
    apply_decorations(lowerer, descriptor->id, NO_MEMBER, declared->attributes);
}

static Descriptor *add_descriptor(Lowerer *lowerer, Variable *variable, Type *type, const char *name) {
    Type *resource = type_without_arrays(type);
    if (!type_is_resource(resource)) {
        lowerer->location = variable->declared.location;
        reject(lowerer, "'%s' is not a resource, so it must be static or in a constant buffer of its own", name);
    }
    Descriptor *descriptor = NEW(lowerer->arena, Descriptor);
    bool is_next_in_struct = variable->descriptors && !type_is_object(variable->declared.type, OBJECT_HEAP);
    *descriptor = (Descriptor){
        variable->descriptors, variable, type, is_next_in_struct ? variable->descriptors->offset + 1 : 0, 0, 0};
    SpvStorageClass class = descriptor_class(lowerer, resource);

    if (has_counter(lowerer, resource))
        descriptor->counter = add_variable(lowerer, class, descriptor_array(lowerer, type, counter_type(lowerer)),
                                           text_format(lowerer->arena, "counter.var.%s", name), 0);
    descriptor->id =
        add_variable(lowerer, class, descriptor_array(lowerer, type, descriptor_type(lowerer, resource)), name, 0);
    describe(lowerer, descriptor, name);
    return variable->descriptors = descriptor;
}

static Place descriptor_place(Descriptor *descriptor) {
    return (Place){.kind = PLACE_DESCRIPTOR, .type = descriptor->type, .descriptor = descriptor};
}

static void add_leaf_descriptors(Lowerer *lowerer, Variable *variable, Type *type, const char *name) {
    if (!type_is_aggregate(type)) {
        add_descriptor(lowerer, variable, type, name);
        return;
    }
    if (type->kind == TYPE_ARRAY && !type->length)
        reject_unsupported(lowerer, "an unbounded array of structs that hold resources");
    for (uint32_t i = 0; i < place_part_count(type); i++) {
        const Field *field = type->kind == TYPE_STRUCT ? type->record->fields.items[i] : NULL;
        const char *part = !field           ? text_format(lowerer->arena, "%s[%u]", name, i)
                           : field->is_base ? name
                                            : text_format(lowerer->arena, "%s.%s", name, field->declared.name->text);
        add_leaf_descriptors(lowerer, variable, field ? field->declared.type : type->element, part);
    }
}

// The list of descriptors has the last leaf first.
static Id gather_leaves(Lowerer *lowerer, Type *type, Descriptor **next) {
    if (!type_is_aggregate(type)) {
        Descriptor *descriptor = *next;
        *next = descriptor->next;
        return load(lowerer, descriptor_place(descriptor));
    }
    Id *parts = NEW_ARRAY(lowerer->arena, Id, place_part_count(type));
    for (uint32_t i = place_part_count(type); i-- > 0;)
        parts[i] = gather_leaves(
            lowerer, type->kind == TYPE_STRUCT ? type->record->fields.items[i]->declared.type : type->element, next);
    return from_parts(lowerer, type, parts);
}

// Whether each resource in it has a variable and a binding of its own.
static bool is_split(const Lowerer *lowerer, Type *type) {
    return type_without_arrays(type)->kind == TYPE_STRUCT ||
           (type->kind == TYPE_ARRAY && type->length && lowerer->options->flatten_resource_arrays);
}

void declare_resource(Lowerer *lowerer, Variable *variable) {
    Type *type = variable->declared.type;
    if (variable->descriptors || type_is_object(type, OBJECT_HEAP))
        return;
    if (is_split(lowerer, type))
        add_leaf_descriptors(lowerer, variable, type, variable->declared.name->text);
    else
        add_descriptor(lowerer, variable, type, variable->declared.name->text);
}

Place resource_place(Lowerer *lowerer, Variable *variable) {
    Type *type = variable->declared.type;
    if (type_is_object(type, OBJECT_HEAP))
        reject(lowerer, "a descriptor heap can only be indexed");
    declare_resource(lowerer, variable);
    Descriptor *next = variable->descriptors;
    return is_split(lowerer, type) ? value_place(gather_leaves(lowerer, type, &next), type) : descriptor_place(next);
}

// A heap is one unbounded array for each type that is taken from it, all on one binding.
Place heap_place(Lowerer *lowerer, const Expr *element, Type *resource) {
    if (element->kind != EXPR_INDEX)
        reject_unsupported(lowerer, "a descriptor from a heap that is not converted where it is taken");
    Variable *heap = element->operands[0]->variable;
    Type *array = type_array(lowerer->types, resource, 0);
    Descriptor *descriptor = heap->descriptors;
    while (descriptor && descriptor->type != array)
        descriptor = descriptor->next;
    descriptor = descriptor ? descriptor : add_descriptor(lowerer, heap, array, heap->declared.name->text);
    return place_element(lowerer, descriptor_place(descriptor), lower_value(lowerer, element->operands[1]), resource);
}

static Id element_pointer(Lowerer *lowerer, const Place *place, Id variable, Id type) {
    if (!place->index)
        return variable;
    Id pointer = pointer_type(lowerer, descriptor_class(lowerer, place->type), type);
    return emit_raw(lowerer, SpvOpAccessChain, pointer, OPERANDS(variable, place->index))->result;
}

Id load_descriptor(Lowerer *lowerer, Place place) {
    Type *type = place.type;
    if (type->kind == TYPE_ARRAY) {
        if (!type->length)
            reject(lowerer, "an unbounded array cannot be copied");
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
