// Resources that are taken from ResourceDescriptorHeap and SamplerDescriptorHeap.
#include "hlsl/lower/lower.h"

static Variable *indexed_heap(const Lowerer *lowerer, const Expr *element) {
    const Expr *heap = element->operands[0];
    if (heap->kind != EXPR_VARIABLE || heap->variable->kind != VARIABLE_RESOURCE ||
        !type_is_object(heap->type, OBJECT_HEAP))
        reject(lowerer, "a descriptor heap can only be indexed by its own name");
    return heap->variable;
}

// Leaves the heap in `heap`, which must be the same for both arms of a choice.
static Id heap_index(Lowerer *lowerer, const Expr *element, Variable **heap) {
    Expr *const *operands = element->operands;
    if (element->kind == EXPR_INDEX && (!*heap || *heap == indexed_heap(lowerer, element))) {
        *heap = indexed_heap(lowerer, element);
        return lower_value(lowerer, operands[1]);
    }
    if ((element->kind != EXPR_CONDITIONAL && element->kind != EXPR_SELECT) || operands[1]->has_effects ||
        operands[2]->has_effects)
        reject_unsupported(lowerer, "a descriptor from a heap that is not converted where it is taken");
    Type *number = scalar_type(lowerer, SCALAR_UINT);
    Id choice[3] = {lower_value(lowerer, operands[0])};
    for (int i = 1; i < 3; i++)
        choice[i] = emit_bitcast(lowerer, heap_index(lowerer, operands[i], heap), number);
    return emit(lowerer, SpvOpSelect, number, choice, 3);
}

// A heap is one unbounded array for each type that is taken from it, all on one binding. Direct3D also tells views
// apart by their modifiers. A view may be handed on, so it is coherent if anything of its type is declared so.
Place heap_place(Lowerer *lowerer, const Expr *element, Type *resource, uint32_t modifiers) {
    modifiers = !lowerer->options->direct3d
                    ? 0
                    : (modifiers & MODIFIER_NORMALIZED) | (resource->is_ever_coherent ? MODIFIER_COHERENT : 0);
    Type *array = type_array(lowerer->types, resource, 0);
    Variable *heap = element->kind == EXPR_INDEX ? indexed_heap(lowerer, element) : NULL;
    Id index = heap ? 0 : heap_index(lowerer, element, &heap);
    Descriptor **link = &heap->descriptors;
    while (*link && ((*link)->type != array || (*link)->modifiers != modifiers))
        link = &(*link)->next;
    if (!*link)
        *link = descriptor_create(lowerer, (Descriptor){.variable = heap, .type = array, .modifiers = modifiers},
                                  heap->declared.name->text);
    Place all = descriptor_place(*link, array);
    return place_element(lowerer, all, index ? index : heap_index(lowerer, element, &heap), resource);
}

Place initial_place(Lowerer *lowerer, const Variable *variable) {
    const Expr *initializer = variable->initializer;
    if (initializer->kind != EXPR_CONVERT || !type_is_object(initializer->operands[0]->type, OBJECT_HEAP_ELEMENT))
        return lower_place(lowerer, initializer);
    Place taken = heap_place(lowerer, initializer->operands[0], initializer->type, variable->declared.modifiers);
    return value_place(load(lowerer, taken), initializer->type);
}
