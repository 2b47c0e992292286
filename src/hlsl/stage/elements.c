// Stage variables for Direct3D: each keeps its type and its semantic, and src/dxil/stage makes the signatures.
#include "hlsl/stage/stage.h"

#include "spirv/direct3d_stage.h"

static bool is_by_columns(const StageNode *leaf) {
    return type_without_arrays(leaf->type)->kind == TYPE_MATRIX && !(leaf->declared->modifiers & MODIFIER_ROW_MAJOR);
}

uint32_t rows_taken(const StageNode *leaf) {
    const Type *matrix = type_without_arrays(leaf->type);
    return leaf->type->leaf_count / (is_by_columns(leaf) ? matrix->rows : matrix->columns);
}

static void decorate(Lowerer *lowerer, Id id, uint32_t member, uint32_t kind) {
    if (!module_find_decoration(lowerer->module, id, member, (SpvDecoration)kind))
        module_decorate(lowerer->module, id, member, (SpvDecoration)kind, NULL, 0);
}

void describe_element(Interface *interface, const StageNode *leaf, Port port, uint32_t modifiers) {
    static const struct {
        Modifier modifier;
        SpvDecoration decoration;
    } qualifiers[] = {{MODIFIER_NO_INTERPOLATION, SpvDecorationFlat},
                      {MODIFIER_NO_PERSPECTIVE, SpvDecorationNoPerspective},
                      {MODIFIER_CENTROID, SpvDecorationCentroid},
                      {MODIFIER_SAMPLE, SpvDecorationSample}};
    Lowerer *lowerer = interface->lowerer;
    const Type *matrix = type_without_arrays(leaf->type);
    uint32_t flags = (port.vertex_count ? ELEMENT_PER_VERTEX : 0) | (is_by_columns(leaf) ? ELEMENT_BY_COLUMNS : 0) |
                     (interface->is_in_patch_function ? ELEMENT_OF_PATCH_FUNCTION : 0);
    module_decorate(lowerer->module, leaf->variable, NO_MEMBER, (SpvDecoration)DIRECT3D_ELEMENT,
                    OPERANDS(interface->element_count, flags, matrix->rows, matrix->columns));
    interface->element_count++;
    for (size_t i = 0; i < COUNT_OF(qualifiers); i++) {
        if (modifiers & qualifiers[i].modifier)
            decorate(lowerer, leaf->variable, NO_MEMBER, qualifiers[i].decoration);
    }
    if (port.rate != RATE_VERTEX)
        decorate(lowerer, leaf->variable, NO_MEMBER,
                 port.rate == RATE_PATCH ? SpvDecorationPatch : SpvDecorationPerPrimitiveEXT);
    if (port.stream)
        module_decorate(lowerer->module, leaf->variable, NO_MEMBER, SpvDecorationStream, OPERANDS(port.stream));
    move_to(lowerer, leaf->declared->location);
    module_definition(lowerer->module, leaf->variable)->line = lowerer->line;
}

Id is_patch_phase(Lowerer *lowerer) {
    Type *type = scalar_type(lowerer, SCALAR_BOOL);
    Id phase = add_variable(lowerer, SpvStorageClassInput, lower_type(lowerer, type), NULL, 0);
    decorate(lowerer, phase, NO_MEMBER, DIRECT3D_PHASE);
    return emit(lowerer, SpvOpLoad, type, OPERANDS(phase));
}

static void mark_matrices(Lowerer *lowerer, Type *type) {
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const Field *field = type->record->fields.items[i];
        Type *element = type_without_arrays(field->declared.type);
        if (type_is_full_matrix(element) && !is_row_major(field))
            decorate(lowerer, lower_type(lowerer, type), field->member, DIRECT3D_BY_COLUMNS);
        mark_matrices(lowerer, element);
    }
}

void describe_payload(Lowerer *lowerer, Type *type) {
    if (type->kind != TYPE_STRUCT || type->has_objects)
        reject(lowerer, "a payload must be a struct without resources");
    mark_matrices(lowerer, type);
}
