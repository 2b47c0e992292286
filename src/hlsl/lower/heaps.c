// Resources that are taken from ResourceDescriptorHeap and SamplerDescriptorHeap.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/variables.h"

static Variable *indexed_heap(const Lowerer *lowerer, const Expr *element) {
    const Expr *heap = element->operands[0];
    if (heap->kind != EXPR_VARIABLE || heap->variable->kind != VARIABLE_RESOURCE ||
        !type_is_object(heap->type, OBJECT_HEAP))
        reject(lowerer, "a descriptor heap can only be indexed by its own name [heap-not-by-name]");
    if (lowerer->options->native_heaps && !lowerer->target->has_heaps)
        reject_unsupported(lowerer, "a descriptor heap under -fspv-use-descriptor-heap [native-heap]");
    return heap->variable;
}

// A heap is one unbounded array for each type that is taken from it, all on one binding. Direct3D also tells views
// apart by their modifiers.
static Place heap_element(Lowerer *lowerer, const Expr *element, Type *resource, uint32_t modifiers) {
    modifiers &= MODIFIER_COHERENT | (lowerer->target->has_heaps ? MODIFIER_NORMALIZED | MODIFIER_REORDER_COHERENT : 0);
    Type *array = type_array(lowerer->types, resource, 0);
    Variable *heap = indexed_heap(lowerer, element);
    Descriptor **link = &lowered_variable(lowerer, heap)->descriptors;
    while (*link && ((*link)->type != array || (*link)->modifiers != modifiers))
        link = &(*link)->next;
    if (!*link) {
        *link = descriptor_create(lowerer, (Descriptor){.variable = heap, .type = array, .modifiers = modifiers},
                                  heap->declared.name->text);
        if (lowerer->target->has_heaps)
            decorate_once(lowerer, (*link)->id, NO_MEMBER, DECORATION_HEAP);
    }
    Place all = descriptor_place(*link, array);
    return place_element(lowerer, all, lower_value(lowerer, element->operands[1]), resource);
}

static Place heap_choice(Lowerer *lowerer, const Expr *choice, Type *resource, uint32_t modifiers) {
    Id condition = lower_value(lowerer, choice->operands[0]);
    Place result = new_local(lowerer, resource, NULL);
    Label arms[] = {new_label(lowerer), new_label(lowerer)}, merge = begin_if_else(lowerer, condition, arms);
    for (uint32_t i = 0; i < COUNT_OF(arms); i++) {
        start_block(lowerer, &arms[i]);
        store(lowerer, result, load(lowerer, heap_place(lowerer, choice->operands[1 + i], resource, modifiers)));
        emit_branch(lowerer, &merge);
    }
    start_block(lowerer, &merge);
    return result;
}

Place heap_place(Lowerer *lowerer, const Expr *element, Type *resource, uint32_t modifiers) {
    switch (element->kind) {
    case EXPR_INDEX: return heap_element(lowerer, element, resource, modifiers);
    case EXPR_CONDITIONAL:
    case EXPR_SELECT: return heap_choice(lowerer, element, resource, modifiers);
    case EXPR_SEQUENCE:
        lower_effects(lowerer, element->operands[0]);
        return heap_place(lowerer, element->operands[1], resource, modifiers);
    default:
        reject_unsupported(lowerer,
                           "a descriptor from a heap that is not converted where it is taken [heap-element-kept]");
    }
}

Place initial_place(Lowerer *lowerer, const Variable *variable) {
    const Expr *initializer = variable->initializer;
    if (initializer->kind != EXPR_CONVERT || !type_is_object(initializer->operands[0]->type, OBJECT_HEAP_ELEMENT))
        return lower_place(lowerer, initializer);
    Place taken = heap_place(lowerer, initializer->operands[0], initializer->type, variable->declared.modifiers);
    return value_place(load(lowerer, taken), initializer->type);
}
