// Which semantics are built-ins for Vulkan, and where.
#include "hlsl/lower/spirv_types.h"
#include "hlsl/stage/stage.h"

#include <ctype.h>
#include <stdlib.h>

// The places in the pipeline that have semantics, which Direct3D calls signature points. CP is a control point's, PC
// the patch function's, V a vertex's and P a primitive's.
enum {
    VS_IN = 1 << 0,
    VS_OUT = 1 << 1,
    HS_IN = 1 << 2,
    HS_CP_IN = 1 << 3,
    HS_CP_OUT = 1 << 4,
    PC_IN = 1 << 5,
    PC_OUT = 1 << 6,
    DS_IN = 1 << 7,
    DS_CP_IN = 1 << 8,
    DS_OUT = 1 << 9,
    GS_IN = 1 << 10,
    GS_V_IN = 1 << 11,
    GS_OUT = 1 << 12,
    PS_IN = 1 << 13,
    PS_OUT = 1 << 14,
    CS_IN = 1 << 15,
    AS_IN = 1 << 16,
    MS_IN = 1 << 17,
    MS_V_OUT = 1 << 18,
    MS_P_OUT = 1 << 19,

    GROUP_IN = CS_IN | AS_IN | MS_IN,
    PATCH = PC_OUT | DS_IN,
    // PASSED_ON is between the stages before the pixel shader. VERTEX adds the outputs that the rasterizer may read.
    PASSED_ON = HS_CP_IN | HS_CP_OUT | DS_CP_IN | GS_V_IN,
    VERTEX = PASSED_ON | VS_OUT | DS_OUT | GS_OUT,
    ANY_IN = VS_IN | HS_IN | HS_CP_IN | PC_IN | DS_IN | DS_CP_IN | GS_IN | GS_V_IN | PS_IN | GROUP_IN,
    ARBITRARY = VS_IN | VERTEX | PATCH | PS_IN | MS_V_OUT | MS_P_OUT,
    LAYERED = VS_OUT | DS_OUT | GS_OUT | MS_P_OUT | PS_IN,
};

// Of the rows with one name, the first that fits counts. Those without SV_ are for vk::builtin.
// clang-format off
const SystemValue system_values[] = {
    {"SV_Position", SpvBuiltInFragCoord, PS_IN, 0, SCALAR_FLOAT, 4, false, 0},
    {"SV_Position", SpvBuiltInPosition, VERTEX | MS_V_OUT, VS_IN | PATCH, SCALAR_FLOAT, 4, false, 0},
    {"SV_Target", SpvBuiltInMax, 0, PS_OUT, SCALAR_FLOAT, 4, false, 0},
    {"SV_DispatchThreadID", SpvBuiltInGlobalInvocationId, GROUP_IN, 0, SCALAR_UINT, 3, false, 0},
    {"SV_GroupID", SpvBuiltInWorkgroupId, GROUP_IN, 0, SCALAR_UINT, 3, false, 0},
    {"SV_GroupThreadID", SpvBuiltInLocalInvocationId, GROUP_IN, 0, SCALAR_UINT, 3, false, 0},
    {"SV_GroupIndex", SpvBuiltInLocalInvocationIndex, GROUP_IN, 0, SCALAR_UINT, 1, false, 0},
    {"SV_VertexID", SpvBuiltInVertexIndex, VS_IN, 0, SCALAR_UINT, 1, false, 0},
    {"SV_InstanceID", SpvBuiltInInstanceIndex, VS_IN, VERTEX | PS_IN, SCALAR_UINT, 1, false, 0},
    {"SV_StartVertexLocation", SpvBuiltInBaseVertex, VS_IN, 0, SCALAR_UINT, 1, false, 8},
    {"SV_StartInstanceLocation", SpvBuiltInBaseInstance, VS_IN, 0, SCALAR_UINT, 1, false, 8},
    {"SV_ClipDistance", SpvBuiltInClipDistance, VERTEX | MS_V_OUT | PS_IN, VS_IN | PATCH, SCALAR_FLOAT, 255, true, 0},
    {"SV_CullDistance", SpvBuiltInCullDistance, VERTEX | MS_V_OUT | PS_IN, VS_IN | PATCH, SCALAR_FLOAT, 255, true, 0},
    {"SV_Depth", SpvBuiltInFragDepth, PS_OUT, 0, SCALAR_FLOAT, 1, false, 0},
    {"SV_DepthGreaterEqual", SpvBuiltInFragDepth, PS_OUT, 0, SCALAR_FLOAT, 1, false, 0},
    {"SV_DepthLessEqual", SpvBuiltInFragDepth, PS_OUT, 0, SCALAR_FLOAT, 1, false, 0},
    {"SV_IsFrontFace", SpvBuiltInFrontFacing, PS_IN, GS_OUT, SCALAR_BOOL, 1, false, 0},
    {"SV_OutputControlPointID", SpvBuiltInInvocationId, HS_IN, 0, SCALAR_UINT, 1, false, 0},
    {"SV_GSInstanceID", SpvBuiltInInvocationId, GS_IN, 0, SCALAR_UINT, 1, false, 0},
    {"SV_DomainLocation", SpvBuiltInTessCoord, DS_IN, 0, SCALAR_FLOAT, 3, false, 0},
    {"SV_PrimitiveID", SpvBuiltInPrimitiveId, HS_IN | PC_IN | DS_IN | GS_IN | GS_OUT | MS_P_OUT | PS_IN, 0,
     SCALAR_UINT, 1, false, 0},
    {"SV_TessFactor", SpvBuiltInTessLevelOuter, PATCH, 0, SCALAR_FLOAT, 4, true, 0},
    {"SV_InsideTessFactor", SpvBuiltInTessLevelInner, PATCH, 0, SCALAR_FLOAT, 2, true, 0},
    {"SV_SampleIndex", SpvBuiltInSampleId, PS_IN, 0, SCALAR_UINT, 1, false, 0},
    {"SV_StencilRef", SpvBuiltInFragStencilRefEXT, PS_OUT, 0, SCALAR_UINT, 1, false, 0},
    {"SV_Barycentrics", SpvBuiltInBaryCoordKHR, PS_IN, 0, SCALAR_FLOAT, 3, false, 1},
    {"SV_RenderTargetArrayIndex", SpvBuiltInLayer, LAYERED, VS_IN | PASSED_ON | PATCH, SCALAR_UINT, 1, false, 0},
    {"SV_ViewportArrayIndex", SpvBuiltInViewportIndex, LAYERED, VS_IN | PASSED_ON | PATCH, SCALAR_UINT, 1, false, 0},
    {"SV_Coverage", SpvBuiltInSampleMask, PS_IN | PS_OUT, 0, SCALAR_UINT, 1, true, 0},
    {"SV_InnerCoverage", SpvBuiltInFullyCoveredEXT, PS_IN, 0, SCALAR_BOOL, 1, false, 0},
    {"SV_ViewID", SpvBuiltInViewIndex, VS_IN | HS_IN | PC_IN | DS_IN | GS_IN | MS_IN | PS_IN, 0,
     SCALAR_UINT, 1, false, 1},
    {"SV_ShadingRate", SpvBuiltInShadingRateKHR, PS_IN, 0, SCALAR_UINT, 1, false, 4},
    {"SV_ShadingRate", SpvBuiltInPrimitiveShadingRateKHR, VS_OUT | GS_OUT | MS_P_OUT, PASSED_ON | DS_OUT,
     SCALAR_UINT, 1, false, 4},
    {"SV_CullPrimitive", SpvBuiltInCullPrimitiveEXT, MS_P_OUT, 0, SCALAR_BOOL, 1, false, 0},
    {"PointSize", SpvBuiltInPointSize, VERTEX | MS_V_OUT | PS_IN, 0, SCALAR_FLOAT, 1, false, 0},
    {"HelperInvocation", SpvBuiltInHelperInvocation, PS_IN, 0, SCALAR_BOOL, 1, false, 0},
    {"BaseVertex", SpvBuiltInBaseVertex, VS_IN, 0, SCALAR_UINT, 1, false, 0},
    {"BaseInstance", SpvBuiltInBaseInstance, VS_IN, 0, SCALAR_UINT, 1, false, 0},
    {"DrawIndex", SpvBuiltInDrawIndex, VS_IN | MS_IN | AS_IN, 0, SCALAR_UINT, 1, false, 0},
    {"DeviceIndex", SpvBuiltInDeviceIndex, ANY_IN, 0, SCALAR_UINT, 1, false, 0},
    {"ViewportMaskNV", SpvBuiltInViewportMaskNV, MS_P_OUT, 0, SCALAR_INT, 1, true, 0},
    {0},
};
// clang-format on

Semantic parse_semantic(Arena *arena, const char *text) {
    size_t length = strlen(text);
    while (length && isdigit((unsigned char)text[length - 1]))
        length--;
    return (Semantic){text, text_from_bytes(arena, (Bytes){text, length}), (uint32_t)strtoull(text + length, NULL, 10)};
}

bool is_system_value(const char *name) {
    return name[0] && name[1] && (name[0] | 0x20) == 's' && (name[1] | 0x20) == 'v' && name[2] == '_';
}

// 0 where the stage has no such values.
static uint32_t output_point(const Interface *interface, Port port) {
    switch (interface->stage) {
    case KILN_STAGE_VERTEX: return VS_OUT;
    case KILN_STAGE_HULL: return interface->is_in_patch_function ? PC_OUT : HS_CP_OUT;
    case KILN_STAGE_DOMAIN: return DS_OUT;
    case KILN_STAGE_GEOMETRY: return port.is_stream ? GS_OUT : 0;
    case KILN_STAGE_FRAGMENT: return PS_OUT;
    case KILN_STAGE_MESH: return !port.vertex_count ? 0 : port.rate == RATE_PRIMITIVE ? MS_P_OUT : MS_V_OUT;
    default: return 0;
    }
}

static uint32_t input_point(const Interface *interface, Port port) {
    switch (interface->stage) {
    case KILN_STAGE_VERTEX: return VS_IN;
    case KILN_STAGE_HULL: return port.vertex_count ? HS_CP_IN : interface->is_in_patch_function ? PC_IN : HS_IN;
    case KILN_STAGE_DOMAIN: return port.vertex_count ? DS_CP_IN : DS_IN;
    case KILN_STAGE_GEOMETRY: return port.vertex_count ? GS_V_IN : GS_IN;
    case KILN_STAGE_FRAGMENT: return PS_IN;
    case KILN_STAGE_MESH: return MS_IN;
    case KILN_STAGE_TASK: return AS_IN;
    default: return CS_IN;
    }
}

static bool is_32_bits(Scalar scalar) {
    return scalar_info[scalar].bits == 32 && !scalar_info[scalar].is_min_precision && scalar != SCALAR_BOOL;
}

// Most system values may have any type that converts. DXC is stricter with these.
static bool has_strict_type(const StageNode *leaf, const SystemValue *row, uint32_t point) {
    const Type *type = leaf->type, *element = type_without_arrays(leaf->type);
    switch (row->built_in) {
    case SpvBuiltInPosition:
        return point != VS_OUT || (type->kind == TYPE_VECTOR && scalar_info[type->scalar].bits == 32);
    case SpvBuiltInClipDistance:
    case SpvBuiltInCullDistance: return element->kind != TYPE_MATRIX && element->scalar == SCALAR_FLOAT;
    case SpvBuiltInFullyCoveredEXT: return type->scalar == SCALAR_UINT;
    case SpvBuiltInHelperInvocation: return type->scalar == SCALAR_BOOL;
    case SpvBuiltInViewportMaskNV: return type->kind == TYPE_ARRAY && element->scalar == SCALAR_INT;
    default: return is_system_value(row->name) || row->scalar == SCALAR_FLOAT || is_32_bits(type->scalar);
    }
}

static void check_type(Lowerer *lowerer, const StageNode *leaf, const SystemValue *row, uint32_t point) {
    Type *type = leaf->type, *element = row->is_array ? type_without_arrays(type) : type;
    bool mixes_kinds = type_is_numeric(element) && scalar_is_float(element->scalar) != scalar_is_float(row->scalar);
    bool must_be_whole = leaf->is_output && !row->is_array;
    bool is_padded = type->kind == TYPE_VECTOR && !leaf->is_output && row->count == 3 && row->scalar == SCALAR_UINT;
    if (!type_is_numeric(element) || mixes_kinds || (type->leaf_count > row->count && !is_padded) ||
        (must_be_whole && type->leaf_count < row->count))
        reject(lowerer, "%s cannot have the type '%s' [semantic-type]", row->name, type_name(lowerer->arena, type));
    if (!has_strict_type(leaf, row, point))
        require_portable(lowerer,
                         text_format(lowerer->arena, "%s as a '%s'", row->name, type_name(lowerer->arena, type)));
}

static void make_built_in(Lowerer *lowerer, StageNode *leaf, const SystemValue *row, uint32_t point) {
    check_type(lowerer, leaf, row, point);
    leaf->built_in = row->built_in;
    leaf->is_spread = row->is_array;
    leaf->stored = row->is_array ? type_array(lowerer->types, scalar_type(lowerer, row->scalar), row->count)
                                 : type_components(lowerer->types, row->scalar, row->count);
    if (!leaf->is_output && row->built_in > SpvBuiltInCullDistance) // later built-ins are not per vertex
        leaf->vertex_count = 0;
}

// NULL if the name is known, but not at this point.
static const SystemValue *find_row(Lowerer *lowerer, const char *name, bool is_named, uint32_t point) {
    bool is_known = false;
    for (const SystemValue *row = system_values; row->name; row++) {
        if (is_named ? is_system_value(row->name) || !text_equal(row->name, name)
                     : !text_equal_ignoring_case(row->name, name))
            continue;
        is_known = true;
        if ((row->points | row->plain_points) & point)
            return row;
    }
    if (!is_known)
        reject(lowerer, "'%s' is not a %s [unknown-semantic]", name,
               is_named ? "built-in that vk::builtin knows" : "system value");
    return NULL;
}

SpvBuiltIn built_in_named(const Interface *interface, const char *semantic, Port port) {
    uint32_t point = (port.is_output ? output_point : input_point)(interface, port);
    for (const SystemValue *row = system_values; is_system_value(semantic) && row->name; row++)
        if (row->points & point && text_equal_ignoring_case(row->name, semantic))
            return row->built_in;
    return SpvBuiltInMax;
}

void classify_leaf(const Interface *interface, StageNode *leaf, Port port) {
    Lowerer *lowerer = interface->lowerer;
    const Attribute *named = find_attribute(leaf->declared->attributes, "vk::builtin");
    const char *name = named ? attribute_text(named, 0) : leaf->semantic.name,
               *side = port.is_output ? "output" : "input";
    uint32_t point = (port.is_output ? output_point : input_point)(interface, port);
    leaf->built_in = SpvBuiltInMax;
    leaf->stored = leaf->type;
    if (!named && !is_system_value(name)) {
        if (!(point & ARBITRARY))
            reject(lowerer, "every such %s of this stage must be a system value, and '%s' is not [misplaced-semantic]",
                   side, name);
        return;
    }
    const SystemValue *row = find_row(lowerer, name, named, point);
    if (!row)
        reject(lowerer, "%s cannot be such an %s of this stage [misplaced-semantic]", name, side);
    if (!model_at_least(lowerer->program, SHADER_MODEL_6(row->model)))
        reject(lowerer, "%s needs shader model 6.%u [shader-model]", row->name, row->model);
    if (row->points & point)
        make_built_in(lowerer, leaf, row, point);
    else if (row->built_in == SpvBuiltInPrimitiveShadingRateKHR)
        require_portable(lowerer, "SV_ShadingRate as a value that is only passed on");
}
