// The elements of Vulkan's stage variables. Direct3D links stages by semantic and by register, so both follow from
// the location or the built-in alone, whatever else the shader declares:
//
//   row 0: SV_Position    row N + 1: location N, as TEXCOORD N    row 28: SV_ShadingRate
//   rows 29 and 30: clip distances from the front, cull distances from the back
//   row 31: the layer, the viewport, the primitive's number and its facing
//
// Among patch constants the tessellation factors take rows 0 to 5, and location N takes row N + 6. What a mesh shader
// puts out links by semantic alone, and is packed.
#include "dxil/stage/state.h"

#include "ir/opcodes.h"

enum {
    ROW_SHADING_RATE = 28,
    ROW_DISTANCES,
    ROW_NUMBERS = 31,
    ROW_INSIDE_FACTORS = 4,
    FACTOR_ROWS = 6,
    MOST_DISTANCES = 8
};
enum { NO_ROW = -1 };

typedef struct BuiltInSemantic {
    SpvBuiltIn built_in;
    SemanticKind kind;
    int8_t row, column;
} BuiltInSemantic;

static const BuiltInSemantic built_ins[] = {
    {SpvBuiltInPosition, SV_POSITION, 0, 0},
    {SpvBuiltInFragCoord, SV_POSITION, 0, 0},
    {SpvBuiltInLayer, SV_LAYER, ROW_NUMBERS, 0},
    {SpvBuiltInViewportIndex, SV_VIEWPORT, ROW_NUMBERS, 1},
    {SpvBuiltInPrimitiveId, SV_PRIMITIVE_ID, ROW_NUMBERS, 2},
    {SpvBuiltInFrontFacing, SV_IS_FRONT_FACE, ROW_NUMBERS, 3},
    {SpvBuiltInShadingRateKHR, SV_SHADING_RATE, ROW_SHADING_RATE, 0},
    {SpvBuiltInPrimitiveShadingRateKHR, SV_SHADING_RATE, ROW_SHADING_RATE, 0},
    {SpvBuiltInVertexIndex, SV_VERTEX_ID, NO_ROW, 0},
    {SpvBuiltInInstanceIndex, SV_INSTANCE_ID, NO_ROW, 0},
    {SpvBuiltInBaseVertex, SV_START_VERTEX, NO_ROW, 0},
    {SpvBuiltInBaseInstance, SV_START_INSTANCE, NO_ROW, 0},
    {SpvBuiltInViewIndex, SV_VIEW_ID, NO_ROW, 0},
    {SpvBuiltInInvocationId, SV_GEOMETRY_INSTANCE_ID, NO_ROW, 0},
    {SpvBuiltInTessCoord, SV_DOMAIN_LOCATION, NO_ROW, 0},
    {SpvBuiltInSampleId, SV_SAMPLE_INDEX, NO_ROW, 0},
    {SpvBuiltInSampleMask, SV_COVERAGE, NO_ROW, 0},
    {SpvBuiltInFullyCoveredEXT, SV_INNER_COVERAGE, NO_ROW, 0},
    {SpvBuiltInBaryCoordKHR, SV_BARYCENTRICS, NO_ROW, 0},
    {SpvBuiltInBaryCoordNoPerspKHR, SV_BARYCENTRICS, NO_ROW, 0},
    {SpvBuiltInFragDepth, SV_DEPTH, NO_ROW, 0},
    {SpvBuiltInFragStencilRefEXT, SV_STENCIL_REFERENCE, NO_ROW, 0},
    {SpvBuiltInCullPrimitiveEXT, SV_CULL_PRIMITIVE, NO_ROW, 0},
    {SpvBuiltInGlobalInvocationId, SV_DISPATCH_THREAD_ID, NO_ROW, 0},
    {SpvBuiltInWorkgroupId, SV_GROUP_ID, NO_ROW, 0},
    {SpvBuiltInLocalInvocationId, SV_GROUP_THREAD_ID, NO_ROW, 0},
    {SpvBuiltInLocalInvocationIndex, SV_GROUP_INDEX, NO_ROW, 0},
};

// A variable, or a member of a block, whose slots are being given out.
typedef struct Site {
    Stage *stage;
    StageVariable *variable;
    Qualifiers qualifiers;
    const Instruction *use; // the first; NULL if there is none
    uint32_t location, component;
} Site;

static void add_slot(const Site *site, Element *element, uint32_t row, uint32_t column) {
    ARRAY_PUSH(site->stage->dx->arena, site->variable->slots, (ElementSlot){element, row, column});
}

static void add_slots(const Site *site, Element *element, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        add_slot(site, element, i / element->columns, i % element->columns);
}

static Element *new_element(const Site *site, const char *name, Id type, uint32_t first_index, uint32_t rows) {
    Stage *stage = site->stage;
    Element *element = create_element(stage, name, type, site->qualifiers, site->use);
    if (!is_float(element) && element->interpolation)
        element->interpolation = INTERPOLATION_CONSTANT;
    for (uint32_t i = 0; i < rows; i++)
        ARRAY_PUSH(stage->dx->arena, element->indices, first_index + i);
    add_element(stage, element);
    if (is_output(element))
        ARRAY_PUSH(stage->dx->arena, stage->shadowed, element);
    if (stage->kind == KILN_STAGE_GEOMETRY && is_output(element))
        stage->properties.streams |= 1u << element->stream % STREAM_COUNT;
    return element;
}

static void set_place(Element *element, int32_t row, uint32_t column) {
    if (element->point & (PIPE_POINTS | PATCH_POINTS) && element->role <= ROLE_GENERATED) {
        element->row = row;
        element->column = (int32_t)column;
    }
}

// Slots that no other stage sees.
static Element *add_unlisted(const Site *site, Id type, uint32_t count) {
    Element *element = new_element(site, NULL, type, 0, 1);
    element->columns = count;
    add_slots(site, element, count);
    return element;
}

// The element of this kind that declare_patch has made for a tessellation stage, or NULL.
static Element *shared_element(const Site *site, SemanticKind kind) {
    const ElementList *signatures = site->stage->signatures;
    Point point = point_of(site->stage, site->qualifiers);
    if (kind == SV_POSITION)
        return point & (HULL_POINT_OUT | DOMAIN_POINT_IN) ? find_element(signatures[site->qualifiers.is_output], kind)
                                                          : NULL;
    return find_element(signatures[SIGNATURE_PATCH], kind);
}

static void declare_factors(const Site *site, SemanticKind kind, Id type) {
    Element *element = shared_element(site, kind);
    uint32_t count = element ? element->indices.count : 0, all = scalar_count(site->stage, type);
    add_slots(site, element, MIN(count, all));
    if (all > count)
        add_unlisted(site, type, all - count);
}

static void declare_distances(const Site *site, SemanticKind kind, Id type) {
    uint32_t count = scalar_count(site->stage, type),
             first = kind == SV_CLIP_DISTANCE ? 0 : MOST_DISTANCES - MIN(count, MOST_DISTANCES);
    Element *element = NULL;
    for (uint32_t place = first; place < first + count; place++) {
        if (!element || place % ROW_COLUMNS == 0) {
            element = new_element(site, semantic_name(kind), type, place / ROW_COLUMNS - first / ROW_COLUMNS, 1);
            element->columns = 0;
            set_place(element, place < MOST_DISTANCES ? (int32_t)(ROW_DISTANCES + place / ROW_COLUMNS) : SIGNATURE_ROWS,
                      place % ROW_COLUMNS);
        }
        add_slot(site, element, 0, element->columns++);
    }
}

static void declare_system_value(Site site, const BuiltInSemantic *row, Id type) {
    Stage *stage = site.stage;
    uint32_t count = scalar_count(stage, type);
    site.qualifiers.lacks_perspective |= row->built_in == SpvBuiltInBaryCoordNoPerspKHR;
    Element *element = row->kind == SV_POSITION ? shared_element(&site, row->kind) : NULL;
    if (!element)
        element =
            new_element(&site, semantic_name(row->kind), type,
                        row->kind == SV_BARYCENTRICS && find_element(stage->signatures[SIGNATURE_INPUT], row->kind), 1);
    element->built_in = row->built_in;
    element->columns = row->kind == SV_COVERAGE ? 1 : count;
    element->scalar = element->scalar == SCALAR_KIND_INT ? SCALAR_KIND_UINT : element->scalar;
    set_place(element, row->row, (uint32_t)row->column);
    add_slots(&site, element, element->columns);
    if (count > element->columns)
        add_unlisted(&site, type, count - element->columns);
}

static void declare_built_in(const Site *site, SpvBuiltIn built_in, Id type) {
    Stage *stage = site->stage;
    const BuiltInSemantic *row = built_ins;
    while (row < built_ins + COUNT_OF(built_ins) && row->built_in != built_in)
        row++;
    if (!site->use)
        add_unlisted(site, type, scalar_count(stage, type));
    else if (built_in == SpvBuiltInClipDistance || built_in == SpvBuiltInCullDistance)
        declare_distances(site, built_in == SpvBuiltInClipDistance ? SV_CLIP_DISTANCE : SV_CULL_DISTANCE, type);
    else if (built_in == SpvBuiltInTessLevelOuter || built_in == SpvBuiltInTessLevelInner)
        declare_factors(site, built_in == SpvBuiltInTessLevelOuter ? SV_EDGE_FACTOR : SV_INSIDE_FACTOR, type);
    else if (row == built_ins + COUNT_OF(built_ins) ||
             (built_in == SpvBuiltInInvocationId && stage->kind == KILN_STAGE_HULL))
        add_unlisted(site, type, scalar_count(stage, type))->built_in = built_in;
    else
        declare_system_value(*site, row, type);
}

// A render target or a vertex buffer's attribute is one element, even if variables share it by their components.
static void declare_whole_rows(const Site *site, const char *name, Id type, uint32_t rows, uint32_t columns) {
    for (uint32_t row = 0; row < rows; row++) {
        Element *whole = NULL;
        FOR_EACH(Element *, element, site->stage->signatures[site->qualifiers.is_output]) {
            if (text_equal((*element)->name, name) && (*element)->indices.items[0] == site->location + row)
                whole = *element;
        }
        whole = whole ? whole : new_element(site, name, type, site->location + row, 1);
        whole->columns = MAX(whole->columns, site->component + columns);
        for (uint32_t i = 0; i < columns; i++)
            add_slot(site, whole, 0, site->component + i);
    }
}

static void declare_numbers(Site *site, Id type) {
    static const char *const names[ROW_COLUMNS] = {"TEXCOORD", "TEXCOORD_Y", "TEXCOORD_Z", "TEXCOORD_W"};
    Stage *stage = site->stage;
    Id row = type;
    while (part_count(stage, row) && definition_of(site->stage->shader, row)->opcode != SpvOpTypeVector)
        row = part_type(site->stage->shader, row, 0);
    uint32_t columns = scalar_count(stage, row), rows = scalar_count(stage, type) / columns;
    Point point = point_of(stage, site->qualifiers);
    if (point & (VERTEX_IN | PIXEL_OUT)) {
        declare_whole_rows(site, point == VERTEX_IN ? names[0] : semantic_name(SV_TARGET), type, rows, columns);
    } else {
        Element *element = new_element(site, names[site->component % ROW_COLUMNS], type, site->location, rows);
        element->columns = columns;
        set_place(element, (int32_t)MIN(site->location, SIGNATURE_ROWS) + (point & PATCH_POINTS ? FACTOR_ROWS : 1),
                  site->component);
        add_slots(site, element, rows * columns);
    }
    site->location += rows;
}

static uint32_t number_of(const Site *site, Id id, uint32_t member, SpvDecoration kind, uint32_t otherwise) {
    const Decoration *decoration = own_decoration(site->stage, id, member, kind);
    return decoration ? decoration->values[0] : otherwise;
}

static void declare_part(Site *outer, Id id, uint32_t member, Id type);

static void declare_located(Site *site, Id type) {
    const Shader *shader = site->stage->shader;
    if (definition_of(shader, innermost_type(shader, type))->opcode != SpvOpTypeStruct) {
        declare_numbers(site, type);
        return;
    }
    for (uint32_t i = 0; i < part_count(site->stage, type); i++) {
        if (definition_of(shader, type)->opcode == SpvOpTypeStruct)
            declare_part(site, type, i, part_type(shader, type, i));
        else
            declare_located(site, part_type(shader, type, 0));
    }
}

// A variable or a member, with what its decorations say.
static void declare_part(Site *outer, Id id, uint32_t member, Id type) {
    Site site = *outer;
    site.qualifiers = qualified(site.stage, site.qualifiers, id, member);
    site.location = number_of(&site, id, member, SpvDecorationLocation, site.location) +
                    number_of(&site, id, member, SpvDecorationIndex, 0);
    site.component = number_of(&site, id, member, SpvDecorationComponent, 0);
    SpvBuiltIn built_in = number_of(&site, id, member, SpvDecorationBuiltIn, SpvBuiltInMax);
    // Two shaders give equal results only if the driver may rearrange neither.
    if (own_decoration(site.stage, id, member, SpvDecorationInvariant) && site.qualifiers.is_output)
        site.stage->shader->keeps_ieee = true;
    if (built_in == SpvBuiltInMax)
        declare_located(&site, type);
    else
        declare_built_in(&site, built_in, type);
    outer->location = site.location;
}

// The first instruction that touches the variable; or if `member` is given, that member of its block.
static const Instruction *first_use(const Site *site, Id variable, uint32_t member) {
    uint32_t position = 1 + site->qualifiers.is_per_vertex;
    FOR_EACH_BLOCK(block, site->stage->source) {
        FOR_EACH_INSTRUCTION(instruction, block->code) {
            const uint32_t *operands = instruction->operands;
            bool is_chain = instruction->opcode == SpvOpAccessChain || instruction->opcode == SpvOpInBoundsAccessChain;
            for (uint32_t i = 0; i < instruction->operand_count; i++) {
                if (operands[i] == variable && operand_is_id(site->stage->shader->module, instruction, i) &&
                    (member == NO_MEMBER || !is_chain || instruction->operand_count <= position ||
                     fixed_number(site->stage->shader, operands[position]) == member))
                    return instruction;
            }
        }
    }
    return NULL;
}

static bool is_per_vertex(const Site *site, const Instruction *variable) {
    const Shader *shader = site->stage->shader;
    KilnStage stage = site->stage->kind;
    Id type = pointee_of(site->stage->shader, variable->result);
    SpvBuiltIn built_in = number_of(site, variable->result, NO_MEMBER, SpvDecorationBuiltIn, SpvBuiltInPosition);
    if (stage == KILN_STAGE_MESH)
        return site->qualifiers.is_output;
    if (stage == KILN_STAGE_FRAGMENT)
        return decoration_of(shader, variable->result, SpvDecorationPerVertexKHR);
    if (built_in > SpvBuiltInCullDistance || decoration_of(shader, variable->result, SpvDecorationPatch) ||
        own_decoration(site->stage, innermost_type(shader, type), 0, SpvDecorationPatch))
        return false;
    return stage == KILN_STAGE_HULL ||
           (!site->qualifiers.is_output && (stage == KILN_STAGE_DOMAIN || stage == KILN_STAGE_GEOMETRY));
}

static void declare_variable(Stage *stage, const Instruction *variable) {
    Id id = variable->result;
    Site site = {.stage = stage, .qualifiers.is_output = variable->operands[0] == SpvStorageClassOutput};
    site.qualifiers.is_per_vertex = is_per_vertex(&site, variable);
    site.use = variable->operand_count > 1 ? variable : first_use(&site, id, NO_MEMBER);
    // An input that is not read asks nothing of the stage before. A domain shader's must equal the hull shader's
    // outputs.
    if (!site.use && !site.qualifiers.is_output && stage->kind != KILN_STAGE_DOMAIN)
        return;
    Id type = add_stage_variable(stage, variable, site.qualifiers.is_per_vertex);
    site.variable = stage->variables[id];
    if (!type)
        return;
    if (!own_decoration(stage, type, 0, SpvDecorationBuiltIn)) {
        declare_part(&site, id, NO_MEMBER, type);
        return;
    }
    site.qualifiers = qualified(stage, site.qualifiers, id, NO_MEMBER);
    bool starts_set =
        variable->operand_count > 1 && definition_of(stage->shader, variable->operands[1])->opcode != SpvOpConstantNull;
    for (uint32_t i = 0; i < part_count(stage, type); i++) {
        site.use = starts_set ? variable : first_use(&site, id, i);
        declare_part(&site, type, i, part_type(stage->shader, type, i));
    }
}

// Both tessellation stages have the position and the factors, used or not, so that their signatures are equal.
static void declare_patch(Stage *stage) {
    Site site = {.stage = stage, .qualifiers = {.is_output = stage->kind == KILN_STAGE_HULL, .is_per_vertex = true}};
    Element *position = new_element(&site, semantic_name(SV_POSITION), 0, 0, 1);
    position->columns = ROW_COLUMNS;
    set_place(position, 0, 0);
    site.qualifiers.is_per_vertex = false;
    for (SemanticKind kind = SV_EDGE_FACTOR; kind <= SV_INSIDE_FACTOR; kind++) {
        uint32_t count = factor_count(stage->properties.domain, kind);
        if (count)
            set_place(new_element(&site, semantic_name(kind), 0, 0, count),
                      kind == SV_EDGE_FACTOR ? 0 : ROW_INSIDE_FACTORS, 0);
    }
}

static bool reads_built_in(const Stage *stage, SpvBuiltIn built_in) {
    FOR_EACH(const Id, id, stage->entry->interface) {
        const StageVariable *variable = stage->variables[*id];
        if (variable && variable->slots.count && variable->slots.items[0].element->built_in == built_in)
            return true;
    }
    return false;
}

// Vulkan's position is a sample's if the shader runs for each. A promise about the depth is only a hint, and is dropped
// where Direct3D would want the position moved to the centroid for it.
static void settle_fragment(Stage *stage) {
    Site site = {.stage = stage};
    if (reads_built_in(stage, SpvBuiltInSamplePosition) &&
        !find_element(stage->signatures[SIGNATURE_INPUT], SV_SAMPLE_INDEX)) {
        Element *index = new_element(&site, semantic_name(SV_SAMPLE_INDEX), 0, 0, 1);
        index->scalar = SCALAR_KIND_UINT;
        index->interpolation = INTERPOLATION_CONSTANT;
    }
    Element *position = find_element(stage->signatures[SIGNATURE_INPUT], SV_POSITION),
            *depth = find_element(stage->signatures[SIGNATURE_OUTPUT], SV_DEPTH);
    if (position)
        position->interpolation = runs_for_each_sample(stage) ? INTERPOLATION_FLAT_SAMPLE : INTERPOLATION_FLAT_LINEAR;
    if (!depth || (position && !runs_for_each_sample(stage)))
        return;
    depth->kind = find_mode(stage, SpvExecutionModeDepthGreater) ? SV_DEPTH_GREATER_EQUAL
                  : find_mode(stage, SpvExecutionModeDepthLess)  ? SV_DEPTH_LESS_EQUAL
                                                                 : SV_DEPTH;
    depth->name = semantic_name(depth->kind);
}

void declare_vulkan_variables(Stage *stage) {
    if (!stage->is_from_hlsl && (stage->kind == KILN_STAGE_HULL || stage->kind == KILN_STAGE_DOMAIN))
        declare_patch(stage);
    FOR_EACH(const Id, id, stage->entry->interface) {
        const Instruction *variable = definition_of(stage->shader, *id);
        bool is_own = stage->is_from_hlsl && !own_decoration(stage, *id, NO_MEMBER, SpvDecorationBuiltIn);
        if ((variable->operands[0] == SpvStorageClassInput || variable->operands[0] == SpvStorageClassOutput) &&
            !is_own && !holds_indices(stage, *id) && !has_failed(stage->shader))
            declare_variable(stage, variable);
    }
    if (!stage->is_from_hlsl && stage->kind == KILN_STAGE_FRAGMENT)
        settle_fragment(stage);
}
