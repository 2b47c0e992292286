// Which columns of the signatures the final code reads and writes.
#include "dxil/stage/state.h"

enum { OPERAND_ELEMENT = 1, OPERAND_ROW, OPERAND_COLUMN, OPERAND_VALUE, OPERAND_VERTEX = OPERAND_VALUE };

bool is_output_store(DxOperation operation) {
    return operation == DX_STORE_OUTPUT || operation == DX_STORE_PATCH_CONSTANT ||
           operation == DX_STORE_VERTEX_OUTPUT || operation == DX_STORE_PRIMITIVE_OUTPUT;
}

static SignatureKind signature_of(DxOperation operation) {
    switch (operation) {
    case DX_LOAD_INPUT: return SIGNATURE_INPUT;
    case DX_STORE_OUTPUT:
    case DX_STORE_VERTEX_OUTPUT:
    case DX_LOAD_OUTPUT_CONTROL_POINT: return SIGNATURE_OUTPUT;
    case DX_LOAD_PATCH_CONSTANT:
    case DX_STORE_PATCH_CONSTANT:
    case DX_STORE_PRIMITIVE_OUTPUT: return SIGNATURE_PATCH;
    default: return SIGNATURE_COUNT;
    }
}

// -1 unless it is a constant.
static int32_t number_at(DxValue *call, unsigned position) {
    DxValue *value = dx_operand(call, position);
    return dx_is_number(value) ? (int32_t)MIN(value->bits, INT32_MAX) : -1;
}

ElementAccess access_of(const Stage *stage, DxValue *instruction) {
    SignatureKind kind = signature_of(dx_operation_of(instruction));
    if (kind == SIGNATURE_COUNT)
        return (ElementAccess){0};
    return (ElementAccess){stage->signatures[kind].items[number_at(instruction, OPERAND_ELEMENT)],
                           number_at(instruction, OPERAND_ROW), (uint32_t)number_at(instruction, OPERAND_COLUMN)};
}

static bool must_be_whole(const Element *element) {
    return is_output(element) && element->kind && element->kind != SV_TARGET && element->point != HULL_POINT_OUT &&
           element->point != MESH_PRIMITIVE_OUT;
}

// Removes a store of an undefined value, and then returns false. Where Vulkan lets a built-in stay undefined and
// Direct3D wants a value, zero is stored.
static bool keep_or_remove_store(Stage *stage, DxValue *store, const Element *element) {
    DxValue *value = dx_operand(store, OPERAND_VALUE);
    if (!dx_is_undefined(value))
        return true;
    if (must_be_whole(element) && !stage->is_from_hlsl) {
        store->operands[OPERAND_VALUE] = dx_zero(value->type);
        return true;
    }
    dx_remove(store);
    return false;
}

static void mark_access(Stage *stage, DxValue *call, ElementAccess access) {
    DxOperation operation = dx_operation_of(call);
    Element *element = access.element;
    if (access.row >= (int32_t)element->indices.count)
        stage_error(stage, element->where, "an index into %s is out of bounds [signature-index]",
                    element_text(stage, element));
    int32_t vertex = operation == DX_LOAD_INPUT ? number_at(call, OPERAND_VERTEX) : -1;
    if (vertex >= (int32_t)stage->properties.input_points)
        stage_error(stage, element->where, "vertex %d is read, but only %u come in [vertex-index]", vertex,
                    stage->properties.input_points);
    // The validator takes each function of a library for a hull shader's own.
    if (operation == DX_LOAD_OUTPUT_CONTROL_POINT && stage->shader->library && !is_for_linker(stage->shader))
        stage_error(stage, element->where,
                    "in a library, a patch constant function cannot read the output patch; compile the hull shader "
                    "by itself [stage-variable-access]");
    if (operation == DX_LOAD_OUTPUT_CONTROL_POINT ||
        (is_output_store(operation) && !keep_or_remove_store(stage, call, element)))
        return;
    element->used |= 1 << access.column;
    if (access.row < 0)
        element->indexed |= 1 << access.column;
}

static void mark_function(Stage *stage, DxValue *function) {
    DX_EACH_INSTRUCTION(instruction, function) {
        DxOperation operation = dx_operation_of(instruction);
        stage->uses_view |= operation == DX_VIEW_ID;
        if (operation == DX_DOMAIN_LOCATION && stage->properties.domain == DOMAIN_QUAD && number_at(instruction, 1) > 1)
            dxil_error_at(stage->shader, instruction, "SV_DomainLocation has only x and y in a quad [domain-location]");
        ElementAccess access = access_of(stage, instruction);
        if (access.element)
            mark_access(stage, instruction, access);
    }
}

void mark_usage(Stage *stage) {
    if (stage->kind == KILN_STAGE_COMPUTE)
        return;
    mark_function(stage, stage->function);
    if (stage->patch_function)
        mark_function(stage, stage->patch_function);
    for (SignatureKind kind = SIGNATURE_OUTPUT; kind < SIGNATURE_COUNT; kind++) {
        FOR_EACH(Element *, element, stage->signatures[kind]) {
            bool is_whole = (*element)->used == (1 << (*element)->columns) - 1;
            if (!is_whole && (*element)->kind == SV_TARGET && !stage->shader->library)
                dxil_warn(stage->shader, (*element)->where->line, "not all of %s is written",
                          element_text(stage, *element));
            if (!is_whole && must_be_whole(*element))
                stage_error(stage, (*element)->where, "not all of %s is written [output-unwritten]",
                            element_text(stage, *element));
        }
    }
}
