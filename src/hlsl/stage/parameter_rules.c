// What the parameters of an entry point may be, beyond their semantics.
#include "hlsl/stage/entry.h"
#include "hlsl/walk.h"

enum {
    PRIMITIVES =
        MODIFIER_POINT | MODIFIER_LINE | MODIFIER_TRIANGLE | MODIFIER_LINE_ADJACENCY | MODIFIER_TRIANGLE_ADJACENCY,
    PER_PRIMITIVE = MODIFIER_INDICES | MODIFIER_PRIMITIVES,
    MESH_OUTPUTS = MODIFIER_VERTICES | PER_PRIMITIVE,
    DIRECTIONS = MODIFIER_IN | MODIFIER_OUT,
};

static bool is_same_patch_kind(const Type *a, const Type *b) {
    return type_is_object(a, OBJECT_PATCH) && b->kind == TYPE_OBJECT && a->object == b->object;
}

static void check_beside_earlier(Lowerer *lowerer, const Declared *own, const Declared *other) {
    if (own->modifiers & other->modifiers & (MESH_OUTPUTS | MODIFIER_PAYLOAD) ||
        is_same_patch_kind(own->type, other->type))
        reject(lowerer, "an entry point can have only one parameter of this kind [repeated-parameter]");
    if (own->modifiers & PRIMITIVES && other->modifiers & PRIMITIVES & ~own->modifiers)
        reject(lowerer, "an earlier parameter names another primitive [geometry-primitive]");
    if (own->modifiers & PER_PRIMITIVE && other->modifiers & PER_PRIMITIVE && own->type->length != other->type->length)
        reject(lowerer, "the arrays of indices and of primitives must have the same length [mesh-outputs]");
}

void check_entry_parameter(const Entry *entry, const FunctionDecl *function, uint32_t index) {
    Lowerer *lowerer = entry->interface.lowerer;
    const Declared *own = &function->parameters.items[index]->declared;
    uint32_t direction = own->modifiers & DIRECTIONS;
    if (own->modifiers & PRIMITIVES && entry->interface.stage != KILN_STAGE_GEOMETRY)
        reject(lowerer, "only a geometry shader takes a primitive [geometry-primitive]");
    if (entry->interface.stage == KILN_STAGE_GEOMETRY && direction == MODIFIER_OUT && own->type->leaf_count &&
        !own->type->has_objects)
        reject(lowerer, "a geometry shader has no outputs but its streams [parameter-direction]");
    if ((own->modifiers & MODIFIER_PAYLOAD || type_is_object(own->type, OBJECT_PATCH)) && direction != MODIFIER_IN)
        reject(lowerer, "a patch or a payload must be an 'in' parameter [parameter-direction]");
    if (own->modifiers & MESH_OUTPUTS && (entry->interface.stage != KILN_STAGE_MESH || own->type->kind != TYPE_ARRAY ||
                                          !own->type->length || direction != MODIFIER_OUT))
        reject(lowerer, "vertices, indices and primitives must be 'out' arrays of a mesh shader [mesh-outputs]");
    if (own->modifiers & (MODIFIER_VERTICES | MODIFIER_PRIMITIVES) ? own->type->element->kind != TYPE_STRUCT
        : own->modifiers & MODIFIER_PAYLOAD                        ? own->type->kind != TYPE_STRUCT
                                                                   : false)
        require_portable(lowerer, "vertices, primitives or a payload that are not structs");
    for (uint32_t i = 0; i < index; i++)
        check_beside_earlier(lowerer, own, &function->parameters.items[i]->declared);
}

static bool is_mesh_output_element(const Expr *expr) {
    if (expr->kind != EXPR_INDEX)
        return false;
    while (expr->kind == EXPR_INDEX)
        expr = expr->operands[0];
    return expr->kind == EXPR_VARIABLE && expr->variable->declared.modifiers & MESH_OUTPUTS;
}

// An element of a mesh shader's outputs may be assigned to, and its parts may be named. DXC counts even an `out`
// argument as a read. Reads of the parts are found once the code is lowered.
static void reject_element_read(void *context, const Expr *expr, const Expr *parent, uint32_t index) {
    Lowerer *lowerer = context;
    if (!parent || !is_mesh_output_element(expr))
        return;
    bool is_named =
        !index && (parent->kind == EXPR_MEMBER || parent->kind == EXPR_SWIZZLE || parent->kind == EXPR_INDEX ||
                   parent->kind == EXPR_ASSIGN || (parent->kind == EXPR_CALL && parent->function->self));
    if (is_named || (parent->kind == EXPR_CALL && lowerer->options->beyond_dxc))
        return;
    lowerer->location = expr->location;
    reject(lowerer, "a mesh shader cannot read its outputs, nor pass their elements to a function [mesh-output-read]");
}

void check_stage_parameters(Lowerer *lowerer) {
    FOR_EACH(FunctionDecl *, function, lowerer->program->functions) {
        uint32_t modifiers = 0;
        FOR_EACH(Variable *, parameter, (*function)->parameters) {
            const Declared *declared = &(*parameter)->declared;
            modifiers |= declared->modifiers;
            if (!type_is_object(declared->type, OBJECT_STREAM) || (declared->modifiers & DIRECTIONS) == DIRECTIONS)
                continue;
            lowerer->location = declared->location;
            reject(lowerer, "a stream must be an 'inout' parameter [parameter-direction]");
        }
        if (modifiers & MESH_OUTPUTS)
            walk_statements((*function)->body, reject_element_read, lowerer);
    }
}
