// The elements of HLSL's stage variables, which their semantics name.
#include "dxil/stage/state.h"

typedef struct Declarer {
    Stage *stage;
    ElementList numbered; // by the front end's numbers
    ElementList all;
} Declarer;

// How a variable's scalars fall into rows.
typedef struct RowShape {
    uint32_t rows, columns, matrix_rows, matrix_columns;
    bool is_by_columns;
} RowShape;

static RowShape shape_of(const uint32_t *facts, uint32_t scalars) {
    RowShape shape = {.matrix_rows = facts[ELEMENT_MATRIX_ROWS],
                      .matrix_columns = facts[ELEMENT_MATRIX_COLUMNS],
                      .is_by_columns = facts[ELEMENT_FLAGS] & ELEMENT_BY_COLUMNS};
    shape.columns = shape.is_by_columns ? shape.matrix_rows : shape.matrix_columns;
    shape.rows = scalars / shape.columns;
    return shape;
}

// `rows` has a slot for the start of each row.
static void give_slots(Stage *stage, StageVariable *variable, RowShape shape, const ElementSlot *rows) {
    uint32_t size = shape.matrix_rows * shape.matrix_columns;
    for (uint32_t i = 0; i < shape.rows * shape.columns; i++) {
        ElementSlot slot = rows[shape.is_by_columns ? i / size * shape.matrix_columns + i % shape.matrix_columns
                                                    : i / shape.matrix_columns];
        slot.column = shape.is_by_columns ? i % size / shape.matrix_columns : i % shape.matrix_columns;
        ARRAY_PUSH(stage->dx->arena, variable->slots, slot);
    }
}

static ElementSlot add_row(Stage *stage, Element *element, uint32_t index) {
    ARRAY_PUSH(stage->dx->arena, element->indices, index);
    return (ElementSlot){element, element->indices.count - 1, 0};
}

static void list_element(Declarer *declarer, Element *element) {
    add_element(declarer->stage, element);
    ARRAY_PUSH(declarer->stage->dx->arena, declarer->all, element);
}

// Each target is an element of its own. DXC lists those of an array from the last to the first.
static void add_targets(Declarer *declarer, const Element *pattern, uint32_t index, uint32_t count, ElementSlot *rows) {
    while (count--) {
        Element *target = arena_copy(declarer->stage->dx->arena, pattern, sizeof *pattern);
        rows[count] = add_row(declarer->stage, target, index + count);
        list_element(declarer, target);
    }
}

// A patch function's patches are views of what the hull shader has declared.
static ElementSlot find_row(Declarer *declarer, const Element *wanted, uint32_t index) {
    FOR_EACH(Element *, entry, declarer->all) {
        Element *element = *entry;
        for (uint32_t row = 0; row < element->indices.count; row++) {
            if (element->point == wanted->point && text_equal_ignoring_case(element->name, wanted->name) &&
                element->indices.items[row] == index && element->scalar == wanted->scalar &&
                element->columns >= wanted->columns)
                return (ElementSlot){element, row, 0};
        }
    }
    stage_error(declarer->stage, wanted->where,
                "the hull shader has no %s %s%u of this type for its patch function [patch-mismatch]",
                is_output(wanted) ? "output" : "input", wanted->name, index);
    return (ElementSlot){0};
}

static bool has_input_patch(const Declarer *declarer) {
    FOR_EACH(Element *, element, declarer->all) {
        if ((*element)->point == HULL_POINT_IN)
            return true;
    }
    return false;
}

static void add_rows(Declarer *declarer, Element *element, uint32_t number, uint32_t index, uint32_t count,
                     ElementSlot *rows) {
    while (declarer->numbered.count <= number)
        ARRAY_PUSH(declarer->stage->dx->arena, declarer->numbered, NULL);
    if (!declarer->numbered.items[number])
        list_element(declarer, declarer->numbered.items[number] = element);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = add_row(declarer->stage, declarer->numbered.items[number], index + i);
}

static void declare_variable(Declarer *declarer, const Instruction *variable, const uint32_t *facts, bool may_refer) {
    Stage *stage = declarer->stage;
    const HlslFacts *semantic = module_id(stage->shader->module, variable->result)->facts;
    Qualifiers qualifiers = {.is_output = variable->operands[0] == SpvStorageClassOutput,
                             .is_per_vertex = facts[ELEMENT_FLAGS] & ELEMENT_PER_VERTEX};
    Id type = add_stage_variable(stage, variable, qualifiers.is_per_vertex);
    if (!type)
        return;
    Element *element = create_element(stage, semantic->semantic, type,
                                      qualified(stage, qualifiers, variable->result, NO_MEMBER), variable);
    RowShape shape = shape_of(facts, scalar_count(stage, type));
    ElementSlot rows[SIGNATURE_SCALARS];
    if (element->kind == SV_TARGET && shape.columns < shape.matrix_rows * shape.matrix_columns &&
        is_strict(stage->shader))
        stage_error(stage, variable, "SV_Target cannot be a matrix that takes several rows [matrix-target]");
    element->columns = shape.columns;
    if (facts[ELEMENT_FLAGS] & ELEMENT_OF_PATCH_FUNCTION && qualifiers.is_per_vertex &&
        (may_refer || qualifiers.is_output))
        for (uint32_t i = 0; i < shape.rows; i++)
            rows[i] = find_row(declarer, element, semantic->semantic_index + i);
    else if (element->kind == SV_TARGET)
        add_targets(declarer, element, semantic->semantic_index, shape.rows, rows);
    else
        add_rows(declarer, element, facts[ELEMENT_NUMBER], semantic->semantic_index, shape.rows, rows);
    give_slots(stage, stage->variables[variable->result], shape, rows);
}

// Checks a system value that is in no signature, and that the checks of signatures therefore do not see.
static void check_unlisted(Stage *stage, const Element *element, ElementList all) {
    bool is_vector = element->kind == SV_DOMAIN_LOCATION || element->kind == SV_DISPATCH_THREAD_ID ||
                     element->kind == SV_GROUP_ID || element->kind == SV_GROUP_THREAD_ID;
    if (element->indices.count > 1 || (element->columns > 1 && !is_vector) ||
        is_float(element) != (element->kind == SV_DOMAIN_LOCATION))
        stage_error(stage, element->where, "%s must be %s [system-value-type]", element->name,
                    element->kind == SV_DOMAIN_LOCATION ? "made of floats"
                    : is_vector                         ? "made of integers"
                                                        : "one integer");
    if (element->kind == SV_INNER_COVERAGE && find_element(all, SV_COVERAGE) &&
        !is_output(find_element(all, SV_COVERAGE)))
        stage_error(stage, element->where,
                    "a pixel shader cannot read both SV_Coverage and SV_InnerCoverage [two-coverages]");
    if (element->operation)
        require_model_at(stage, element->where, dx_model_of(element->operation), element->name);
    if (element->point & (GROUP_IN | MESH_IN)) // DXC lets a thread's ids be asked for more than once
        return;
    for (Element **other = all.items; *other != element; other++) {
        if ((*other)->kind == element->kind && (*other)->point == element->point &&
            (*other)->indices.items[0] == element->indices.items[0])
            stage_error(stage, element->where, "the semantic '%s' is used twice [semantic-used-twice]",
                        element_text(stage, element));
    }
}

void declare_hlsl_variables(Stage *stage) {
    Declarer declarer = {.stage = stage};
    bool has_own_patch = false;
    FOR_EACH(const Id, id, stage->entry->interface) {
        const Decoration *facts = own_decoration(stage, *id, NO_MEMBER, DIRECT3D_ELEMENT);
        if (!facts || has_failed(stage->shader))
            continue;
        declare_variable(&declarer, definition_of(stage->shader, *id), facts->values, has_own_patch);
        if (!(facts->values[ELEMENT_FLAGS] & ELEMENT_OF_PATCH_FUNCTION))
            has_own_patch = has_input_patch(&declarer);
    }
    FOR_EACH(Element *, element, declarer.all) {
        if ((*element)->role == ROLE_UNLISTED && (*element)->kind)
            check_unlisted(stage, *element, declarer.all);
    }
}
