// What each semantic means at each point, and the elements that are made from them.
#include "dxil/stage/state.h"

typedef struct SemanticMeaning {
    SemanticKind kind;
    uint32_t points;
    Role role;
    DxOperation operation;
} SemanticMeaning;

static const char *const names[SV_UNKNOWN] = {"",
                                              "SV_VertexID",
                                              "SV_InstanceID",
                                              "SV_Position",
                                              "SV_RenderTargetArrayIndex",
                                              "SV_ViewportArrayIndex",
                                              "SV_ClipDistance",
                                              "SV_CullDistance",
                                              "SV_OutputControlPointID",
                                              "SV_DomainLocation",
                                              "SV_PrimitiveID",
                                              "SV_GSInstanceID",
                                              "SV_SampleIndex",
                                              "SV_IsFrontFace",
                                              "SV_Coverage",
                                              "SV_InnerCoverage",
                                              "SV_Target",
                                              "SV_Depth",
                                              "SV_DepthLessEqual",
                                              "SV_DepthGreaterEqual",
                                              "SV_StencilRef",
                                              "SV_DispatchThreadID",
                                              "SV_GroupID",
                                              "SV_GroupIndex",
                                              "SV_GroupThreadID",
                                              "SV_TessFactor",
                                              "SV_InsideTessFactor",
                                              "SV_ViewID",
                                              "SV_Barycentrics",
                                              "SV_ShadingRate",
                                              "SV_CullPrimitive",
                                              "SV_StartVertexLocation",
                                              "SV_StartInstanceLocation"};

enum { NO_SYSTEM_POINTS = VERTEX_IN | PATCH_POINTS, MESH_POINTS = MESH_VERTEX_OUT | MESH_PRIMITIVE_OUT };

static const SemanticMeaning meanings[] = {
    {SV_NONE, PIPE_POINTS | NO_SYSTEM_POINTS | MESH_POINTS, ROLE_PLAIN, 0},
    {SV_VERTEX_ID, VERTEX_IN, ROLE_SYSTEM, 0},
    {SV_INSTANCE_ID, VERTEX_IN, ROLE_SYSTEM, 0},
    {SV_INSTANCE_ID, PIPE_POINTS, ROLE_PLAIN, 0},
    {SV_POSITION, PIPE_POINTS | MESH_VERTEX_OUT, ROLE_SYSTEM, 0},
    {SV_POSITION, NO_SYSTEM_POINTS, ROLE_PLAIN, 0},
    {SV_LAYER, PIPE_POINTS | MESH_PRIMITIVE_OUT, ROLE_SYSTEM, 0},
    {SV_LAYER, NO_SYSTEM_POINTS, ROLE_PLAIN, 0},
    {SV_VIEWPORT, PIPE_POINTS | MESH_PRIMITIVE_OUT, ROLE_SYSTEM, 0},
    {SV_VIEWPORT, NO_SYSTEM_POINTS, ROLE_PLAIN, 0},
    {SV_CLIP_DISTANCE, PIPE_POINTS | MESH_VERTEX_OUT, ROLE_DISTANCE, 0},
    {SV_CLIP_DISTANCE, NO_SYSTEM_POINTS, ROLE_PLAIN, 0},
    {SV_CULL_DISTANCE, PIPE_POINTS | MESH_VERTEX_OUT, ROLE_DISTANCE, 0},
    {SV_CULL_DISTANCE, NO_SYSTEM_POINTS, ROLE_PLAIN, 0},
    {SV_CONTROL_POINT_ID, HULL_IN, ROLE_UNLISTED, DX_OUTPUT_CONTROL_POINT_ID},
    {SV_DOMAIN_LOCATION, DOMAIN_PATCH_IN, ROLE_UNLISTED, DX_DOMAIN_LOCATION},
    {SV_PRIMITIVE_ID, HULL_IN | HULL_PATCH_IN | DOMAIN_PATCH_IN, ROLE_UNLISTED, DX_PRIMITIVE_ID},
    {SV_PRIMITIVE_ID, GEOMETRY_IN, ROLE_UNPACKED, DX_PRIMITIVE_ID},
    {SV_PRIMITIVE_ID, GEOMETRY_OUT | PIXEL_IN, ROLE_GENERATED, 0},
    {SV_PRIMITIVE_ID, MESH_PRIMITIVE_OUT, ROLE_SYSTEM, 0},
    {SV_GEOMETRY_INSTANCE_ID, GEOMETRY_IN, ROLE_UNLISTED, DX_GS_INSTANCE_ID},
    {SV_SAMPLE_INDEX, PIXEL_IN, ROLE_UNPACKED, DX_SAMPLE_INDEX},
    {SV_IS_FRONT_FACE, GEOMETRY_OUT | PIXEL_IN, ROLE_GENERATED, 0},
    {SV_COVERAGE, PIXEL_IN, ROLE_UNLISTED, DX_COVERAGE},
    {SV_COVERAGE, PIXEL_OUT, ROLE_UNPACKED, 0},
    {SV_INNER_COVERAGE, PIXEL_IN, ROLE_UNLISTED, DX_INNER_COVERAGE},
    {SV_TARGET, PIXEL_OUT, ROLE_TARGET, 0},
    {SV_DEPTH, PIXEL_OUT, ROLE_UNPACKED, 0},
    {SV_DEPTH_LESS_EQUAL, PIXEL_OUT, ROLE_UNPACKED, 0},
    {SV_DEPTH_GREATER_EQUAL, PIXEL_OUT, ROLE_UNPACKED, 0},
    {SV_STENCIL_REFERENCE, PIXEL_OUT, ROLE_UNPACKED, 0},
    {SV_DISPATCH_THREAD_ID, GROUP_IN | MESH_IN, ROLE_UNLISTED, DX_THREAD_ID},
    {SV_GROUP_ID, GROUP_IN | MESH_IN, ROLE_UNLISTED, DX_GROUP_ID},
    {SV_GROUP_INDEX, GROUP_IN | MESH_IN, ROLE_UNLISTED, DX_FLATTENED_THREAD_ID_IN_GROUP},
    {SV_GROUP_THREAD_ID, GROUP_IN | MESH_IN, ROLE_UNLISTED, DX_THREAD_ID_IN_GROUP},
    {SV_EDGE_FACTOR, PATCH_POINTS, ROLE_FACTOR, 0},
    {SV_INSIDE_FACTOR, PATCH_POINTS, ROLE_FACTOR, 0},
    {SV_VIEW_ID, VERTEX_IN | HULL_IN | HULL_PATCH_IN | DOMAIN_PATCH_IN | GEOMETRY_IN | PIXEL_IN | MESH_IN,
     ROLE_UNLISTED, DX_VIEW_ID},
    {SV_BARYCENTRICS, PIXEL_IN, ROLE_UNPACKED, 0},
    {SV_SHADING_RATE, PIPE_POINTS | MESH_PRIMITIVE_OUT, ROLE_SYSTEM, 0},
    {SV_CULL_PRIMITIVE, PIXEL_IN, ROLE_UNLISTED, 0},
    {SV_CULL_PRIMITIVE, MESH_PRIMITIVE_OUT, ROLE_UNPACKED, 0},
    {SV_START_VERTEX, VERTEX_IN, ROLE_UNLISTED, DX_START_VERTEX_LOCATION},
    {SV_START_INSTANCE, VERTEX_IN, ROLE_UNLISTED, DX_START_INSTANCE_LOCATION},
};

static SemanticKind semantic_named(const char *name) {
    if ((name[0] | 0x20) != 's' || (name[1] | 0x20) != 'v' || name[2] != '_')
        return SV_NONE;
    SemanticKind kind = SV_VERTEX_ID;
    while (kind < SV_UNKNOWN && !text_equal_ignoring_case(names[kind], name))
        kind++;
    return kind;
}

const char *semantic_name(SemanticKind kind) {
    return names[kind];
}

Qualifiers qualified(const Stage *stage, Qualifiers qualifiers, Id id, uint32_t member) {
    for (const Decoration *item = module_id(stage->shader->module, id)->decorations; item; item = item->next) {
        switch (item->member == member ? item->kind : SpvDecorationMax) {
        case SpvDecorationPatch: qualifiers.is_patch = true; break;
        case SpvDecorationPerPrimitiveEXT: qualifiers.is_per_primitive = true; break;
        case SpvDecorationPerVertexKHR:
        case SpvDecorationFlat: qualifiers.is_flat = true; break;
        case SpvDecorationNoPerspective: qualifiers.lacks_perspective = true; break;
        case SpvDecorationCentroid: qualifiers.is_centroid = true; break;
        case SpvDecorationSample: qualifiers.is_sample = true; break;
        case SpvDecorationStream: qualifiers.stream = item->values[0]; break;
        default: break;
        }
    }
    return qualifiers;
}

static Point output_point(KilnStage stage, Qualifiers qualifiers) {
    switch (stage) {
    case KILN_STAGE_VERTEX: return VERTEX_OUT;
    case KILN_STAGE_HULL: return qualifiers.is_per_vertex ? HULL_POINT_OUT : HULL_PATCH_OUT;
    case KILN_STAGE_DOMAIN: return DOMAIN_OUT;
    case KILN_STAGE_GEOMETRY: return GEOMETRY_OUT;
    case KILN_STAGE_FRAGMENT: return PIXEL_OUT;
    case KILN_STAGE_MESH:
        return !qualifiers.is_per_vertex     ? GROUP_OUT
               : qualifiers.is_per_primitive ? MESH_PRIMITIVE_OUT
                                             : MESH_VERTEX_OUT;
    default: return GROUP_OUT;
    }
}

Point point_of(const Stage *stage, Qualifiers qualifiers) {
    if (qualifiers.is_output)
        return output_point(stage->kind, qualifiers);
    switch (stage->kind) {
    case KILN_STAGE_VERTEX: return VERTEX_IN;
    case KILN_STAGE_HULL:
        return qualifiers.is_per_vertex ? HULL_POINT_IN : qualifiers.is_patch ? HULL_PATCH_IN : HULL_IN;
    case KILN_STAGE_DOMAIN: return qualifiers.is_per_vertex ? DOMAIN_POINT_IN : DOMAIN_PATCH_IN;
    case KILN_STAGE_GEOMETRY: return qualifiers.is_per_vertex ? GEOMETRY_VERTEX_IN : GEOMETRY_IN;
    case KILN_STAGE_FRAGMENT: return PIXEL_IN;
    case KILN_STAGE_MESH: return MESH_IN;
    default: return GROUP_IN;
    }
}

static ScalarKind scalar_kind(const Stage *stage, Id type) {
    const Shader *shader = stage->shader;
    const Instruction *scalar = definition_of(shader, innermost_type(shader, type));
    if (scalar->opcode == SpvOpTypeBool)
        return SCALAR_KIND_BOOL;
    uint32_t bits = scalar->opcode == SpvOpTypeFloat || scalar->opcode == SpvOpTypeInt ? scalar->operands[0] : 0;
    if (bits != 16 && bits != 32)
        return SCALAR_KIND_INVALID;
    if (scalar->opcode == SpvOpTypeFloat)
        return bits == 16 ? SCALAR_KIND_HALF : SCALAR_KIND_FLOAT;
    return (bits == 16 ? SCALAR_KIND_INT16 : SCALAR_KIND_INT) + !scalar->operands[1];
}

static Interpolation interpolation_of(const Element *element, Qualifiers qualifiers) {
    if (!(element->point & (PIPE_POINTS | MESH_POINTS)))
        return INTERPOLATION_UNDEFINED;
    bool is_asked_for = qualifiers.lacks_perspective || qualifiers.is_centroid || qualifiers.is_sample;
    if (qualifiers.is_flat || qualifiers.is_per_primitive || (!is_float(element) && !is_asked_for))
        return INTERPOLATION_CONSTANT;
    bool lacks_perspective = qualifiers.lacks_perspective || element->kind == SV_POSITION;
    if (qualifiers.is_sample)
        return lacks_perspective ? INTERPOLATION_FLAT_SAMPLE : INTERPOLATION_SAMPLE;
    return (lacks_perspective ? INTERPOLATION_FLAT_LINEAR : INTERPOLATION_LINEAR) + qualifiers.is_centroid;
}

static void refuse_semantic(Stage *stage, const Element *element) {
    const char *direction = is_output(element) ? "output" : "input";
    if (element->kind == SV_UNKNOWN)
        stage_error(stage, element->where, "'%s' is not a system value [system-value-unknown]", element->name);
    else if (element->point == GROUP_OUT)
        stage_error(stage, element->where, "this stage has no outputs such as '%s' [system-value-place]",
                    element->name);
    else if (element->kind)
        stage_error(stage, element->where, "%s cannot be an %s of this stage%s [system-value-place]",
                    names[element->kind], direction,
                    element->point & (MESH_POINTS | GEOMETRY_VERTEX_IN | PATCH_POINTS) ? " in this place" : "");
    else
        stage_error(stage, element->where, "this %s must be a system value, and '%s' is not [system-value-needed]",
                    direction, element->name);
}

static void interpret(Stage *stage, Element *element) {
    for (const SemanticMeaning *meaning = meanings; meaning < meanings + COUNT_OF(meanings); meaning++) {
        if (meaning->kind != element->kind || !(meaning->points & element->point))
            continue;
        element->role = meaning->role;
        element->operation = meaning->operation;
        if (meaning->role == ROLE_PLAIN)
            element->kind = SV_NONE;
        else
            element->name = names[element->kind];
        return;
    }
    refuse_semantic(stage, element);
    element->kind = SV_NONE;
}

Element *create_element(Stage *stage, const char *name, Id type, Qualifiers qualifiers, const Instruction *where) {
    Element *element = NEW(stage->dx->arena, Element);
    *element = (Element){.name = name,
                         .point = point_of(stage, qualifiers),
                         .role = ROLE_UNLISTED,
                         .scalar = type ? scalar_kind(stage, type) : SCALAR_KIND_FLOAT,
                         .columns = 1,
                         .stream = qualifiers.stream,
                         .row = -1,
                         .column = -1,
                         .where = where,
                         .built_in = SpvBuiltInMax};
    if (name) {
        element->kind = semantic_named(name);
        interpret(stage, element);
    }
    if (element->kind == SV_IS_FRONT_FACE && element->scalar == SCALAR_KIND_BOOL)
        element->scalar = SCALAR_KIND_UINT;
    element->interpolation = interpolation_of(element, qualifiers);
    if (!element->scalar)
        stage_error(
            stage, where,
            "Direct3D passes only 16-bit and 32-bit numbers between stages, and '%s' is neither [signature-type]",
            name ? name : "this");
    if (element->stream >= STREAM_COUNT)
        stage_error(stage, where, "Direct3D has only %d streams [stage-limit]", STREAM_COUNT);
    return element;
}

void add_element(Stage *stage, Element *element) {
    if (element->role == ROLE_UNLISTED)
        return;
    ElementList *signature = &stage->signatures[element->point & (PATCH_POINTS | MESH_PRIMITIVE_OUT) ? SIGNATURE_PATCH
                                                : is_output(element)                                 ? SIGNATURE_OUTPUT
                                                                                                     : SIGNATURE_INPUT];
    element->id = signature->count;
    ARRAY_PUSH(stage->dx->arena, *signature, element);
}

Element *find_element(ElementList signature, SemanticKind kind) {
    FOR_EACH(Element *, element, signature) {
        if ((*element)->kind == kind)
            return *element;
    }
    return NULL;
}

const char *element_text(const Stage *stage, const Element *element) {
    uint32_t index = element->indices.count ? element->indices.items[0] : 0;
    return index ? text_format(stage->dx->arena, "%s%u", element->name, index) : element->name;
}

DxType *column_type(const Stage *stage, const Element *element) {
    DxModule *dx = stage->dx;
    if (is_float(element))
        return is_narrow(element) ? dx->f16 : dx->f32;
    return is_narrow(element) ? dx->i16 : stage->dx->i32;
}

uint32_t rows_used(ElementList signature, uint32_t stream) {
    uint32_t rows = 0;
    FOR_EACH(Element *, element, signature) {
        if ((*element)->row >= 0 && (*element)->stream == stream)
            rows = MAX(rows, (uint32_t)(*element)->row + (*element)->indices.count);
    }
    return rows;
}

uint32_t part_count(Stage *stage, Id type) {
    return dx_part_count(type_for(stage->shader, type));
}

uint32_t scalar_count(Stage *stage, Id type) {
    const Instruction *definition = definition_of(stage->shader, type);
    uint64_t count = 0;
    if (definition->opcode == SpvOpTypeStruct) {
        for (uint32_t i = 0; i < definition->operand_count; i++)
            count += scalar_count(stage, definition->operands[i]);
    } else {
        count = part_count(stage, type);
        count = count ? count * scalar_count(stage, definition->operands[0]) : 1;
    }
    return (uint32_t)MIN(count, UINT32_MAX);
}

Id add_stage_variable(Stage *stage, const Instruction *variable, bool is_per_vertex) {
    const Shader *shader = stage->shader;
    StageVariable *record = stage->variables[variable->result] = NEW(stage->dx->arena, StageVariable);
    Id type = pointee_of(stage->shader, variable->result);
    record->is_per_vertex = is_per_vertex;
    if (is_per_vertex && definition_of(shader, type)->opcode != SpvOpTypeArray) {
        stage_error(stage, variable, "'%s' must be an array, with an element for each vertex [signature-type]",
                    name_of(shader, variable->result));
        return 0;
    }
    type = is_per_vertex ? part_type(shader, type, 0) : type;
    if (scalar_count(stage, type) <= SIGNATURE_SCALARS)
        return type;
    stage_error(stage, variable, "'%s' does not fit in the %d rows of a signature [signature-full]",
                name_of(shader, variable->result), SIGNATURE_ROWS);
    return 0;
}
