// Which semantics are built-ins, in which stages.
#include "base/stages.h"
#include "hlsl/stage/stage.h"

#include <ctype.h>
#include <stdlib.h>

// Short, so that each row of the table fits on a line.
enum { VS = IN_VERTEX, HS = IN_HULL, DS = IN_DOMAIN, GS = IN_GEOMETRY, PS = IN_PIXEL, MS = IN_MESH };
enum { BEFORE_PIXELS = IN_GRAPHICS & ~IN_PIXEL };

typedef struct SystemValue {
    const char *name;
    SpvBuiltIn built_in;
    uint16_t inputs, outputs;             // the stages in which it is that built-in
    uint16_t plain_inputs, plain_outputs; // those in which it is a value like any other
    Scalar scalar;
    uint8_t count;
    bool is_array;
} SystemValue;

// Of the rows with one name, the first that fits counts. Those without SV_ are for vk::builtin.
static const SystemValue system_values[] = {
    {"SV_Position", SpvBuiltInFragCoord, PS, 0, 0, 0, SCALAR_FLOAT, 4, false},
    {"SV_Position", SpvBuiltInPosition, HS | DS | GS, BEFORE_PIXELS, VS, 0, SCALAR_FLOAT, 4, false},
    {"SV_Target", SpvBuiltInMax, 0, 0, 0, PS, SCALAR_FLOAT, 4, false},
    {"SV_DispatchThreadID", SpvBuiltInGlobalInvocationId, IN_GROUPS, 0, 0, 0, SCALAR_UINT, 3, false},
    {"SV_GroupID", SpvBuiltInWorkgroupId, IN_GROUPS, 0, 0, 0, SCALAR_UINT, 3, false},
    {"SV_GroupThreadID", SpvBuiltInLocalInvocationId, IN_GROUPS, 0, 0, 0, SCALAR_UINT, 3, false},
    {"SV_GroupIndex", SpvBuiltInLocalInvocationIndex, IN_GROUPS, 0, 0, 0, SCALAR_UINT, 1, false},
    {"SV_VertexID", SpvBuiltInVertexIndex, VS, 0, 0, 0, SCALAR_UINT, 1, false},
    {"SV_InstanceID", SpvBuiltInInstanceIndex, VS, 0, IN_GRAPHICS, BEFORE_PIXELS, SCALAR_UINT, 1, false},
    {"SV_StartVertexLocation", SpvBuiltInBaseVertex, VS, 0, 0, 0, SCALAR_UINT, 1, false},
    {"SV_StartInstanceLocation", SpvBuiltInBaseInstance, VS, 0, 0, 0, SCALAR_UINT, 1, false},
    {"SV_ClipDistance", SpvBuiltInClipDistance, HS | DS | GS | PS, BEFORE_PIXELS, VS, 0, SCALAR_FLOAT, UINT8_MAX, true},
    {"SV_CullDistance", SpvBuiltInCullDistance, HS | DS | GS | PS, BEFORE_PIXELS, VS, 0, SCALAR_FLOAT, UINT8_MAX, true},
    {"SV_Depth", SpvBuiltInFragDepth, 0, PS, 0, 0, SCALAR_FLOAT, 1, false},
    {"SV_DepthGreaterEqual", SpvBuiltInFragDepth, 0, PS, 0, 0, SCALAR_FLOAT, 1, false},
    {"SV_DepthLessEqual", SpvBuiltInFragDepth, 0, PS, 0, 0, SCALAR_FLOAT, 1, false},
    {"SV_IsFrontFace", SpvBuiltInFrontFacing, PS, 0, 0, GS, SCALAR_BOOL, 1, false},
    {"SV_OutputControlPointID", SpvBuiltInInvocationId, HS, 0, 0, 0, SCALAR_UINT, 1, false},
    {"SV_GSInstanceID", SpvBuiltInInvocationId, GS, 0, 0, 0, SCALAR_UINT, 1, false},
    {"SV_DomainLocation", SpvBuiltInTessCoord, DS, 0, 0, 0, SCALAR_FLOAT, 3, false},
    {"SV_PrimitiveID", SpvBuiltInPrimitiveId, HS | DS | GS | PS, GS | MS, 0, 0, SCALAR_UINT, 1, false},
    {"SV_TessFactor", SpvBuiltInTessLevelOuter, DS, HS, 0, 0, SCALAR_FLOAT, 4, true},
    {"SV_InsideTessFactor", SpvBuiltInTessLevelInner, DS, HS, 0, 0, SCALAR_FLOAT, 2, true},
    {"SV_SampleIndex", SpvBuiltInSampleId, PS, 0, 0, 0, SCALAR_UINT, 1, false},
    {"SV_StencilRef", SpvBuiltInFragStencilRefEXT, 0, PS, 0, 0, SCALAR_UINT, 1, false},
    {"SV_Barycentrics", SpvBuiltInBaryCoordKHR, PS, 0, 0, 0, SCALAR_FLOAT, 3, false},
    {"SV_RenderTargetArrayIndex", SpvBuiltInLayer, PS, VS | DS | GS | MS, IN_GRAPHICS, HS, SCALAR_UINT, 1, false},
    {"SV_ViewportArrayIndex", SpvBuiltInViewportIndex, PS, VS | DS | GS | MS, IN_GRAPHICS, HS, SCALAR_UINT, 1, false},
    {"SV_Coverage", SpvBuiltInSampleMask, PS, PS, 0, 0, SCALAR_UINT, 1, true},
    {"SV_InnerCoverage", SpvBuiltInFullyCoveredEXT, PS, 0, 0, 0, SCALAR_BOOL, 1, false},
    {"SV_ViewID", SpvBuiltInViewIndex, IN_GRAPHICS, 0, 0, 0, SCALAR_UINT, 1, false},
    {"SV_ShadingRate", SpvBuiltInShadingRateKHR, PS, 0, 0, 0, SCALAR_UINT, 1, false},
    {"SV_ShadingRate", SpvBuiltInPrimitiveShadingRateKHR, 0, VS | GS | MS, HS | DS | GS, HS | DS, SCALAR_UINT, 1,
     false},
    {"SV_CullPrimitive", SpvBuiltInCullPrimitiveEXT, 0, MS, 0, 0, SCALAR_BOOL, 1, false},
    {"PointSize", SpvBuiltInPointSize, HS | DS | GS, BEFORE_PIXELS, PS, 0, SCALAR_FLOAT, 1, false},
    {"HelperInvocation", SpvBuiltInHelperInvocation, PS, 0, 0, 0, SCALAR_BOOL, 1, false},
    {"BaseVertex", SpvBuiltInBaseVertex, VS, 0, 0, 0, SCALAR_UINT, 1, false},
    {"BaseInstance", SpvBuiltInBaseInstance, VS, 0, 0, 0, SCALAR_UINT, 1, false},
    {"DrawIndex", SpvBuiltInDrawIndex, VS | MS | IN_TASK, 0, 0, 0, SCALAR_UINT, 1, false},
    {"DeviceIndex", SpvBuiltInDeviceIndex, IN_GRAPHICS | IN_GROUPS, 0, 0, 0, SCALAR_UINT, 1, false},
};

Semantic parse_semantic(Arena *arena, const char *text) {
    size_t length = strlen(text);
    while (length && isdigit((unsigned char)text[length - 1]))
        length--;
    return (Semantic){text, text_from_bytes(arena, (Bytes){text, length}), (uint32_t)strtoul(text + length, NULL, 10)};
}

static bool is_per_vertex(SpvBuiltIn built_in) {
    return built_in <= SpvBuiltInCullDistance;
}

static void make_built_in(const Interface *interface, StageNode *leaf, const SystemValue *row) {
    Lowerer *lowerer = interface->lowerer;
    Type *type = leaf->type, *element = row->is_array ? type_without_arrays(type) : type;
    bool mixes_kinds = type_is_numeric(element) && scalar_is_float(element->scalar) != scalar_is_float(row->scalar);
    bool must_be_whole = leaf->is_output && !row->is_array;
    if (!type_is_numeric(element) || mixes_kinds || type->leaf_count > row->count ||
        (must_be_whole && type->leaf_count < row->count))
        reject(lowerer, "%s cannot have the type '%s'", row->name, type_name(lowerer->arena, type));
    leaf->built_in = row->built_in;
    if (row->built_in == SpvBuiltInBaryCoordKHR && leaf->declared->modifiers & MODIFIER_NO_PERSPECTIVE)
        leaf->built_in = SpvBuiltInBaryCoordNoPerspKHR;
    leaf->is_spread = row->is_array;
    leaf->stored = row->is_array ? type_array(lowerer->types, scalar_type(lowerer, row->scalar), row->count)
                                 : type_components(lowerer->types, row->scalar, row->count);
    if (!leaf->is_output && !is_per_vertex(row->built_in))
        leaf->vertex_count = 0;
}

void classify_leaf(const Interface *interface, StageNode *leaf, Port port) {
    Lowerer *lowerer = interface->lowerer;
    const Attribute *named = find_attribute(leaf->declared->attributes, "vk::builtin");
    const char *name = named ? attribute_text(named, 0) : leaf->semantic.name;
    bool is_system = name[0] && name[1] && (name[0] | 0x20) == 's' && (name[1] | 0x20) == 'v' && name[2] == '_',
         is_known = false;
    leaf->built_in = SpvBuiltInMax;
    leaf->stored = leaf->type;
    uint32_t stage = 1u << interface->stage;
    for (const SystemValue *row = system_values; (named || is_system) && row < system_values + COUNT_OF(system_values);
         row++) {
        if (!text_equal_ignoring_case(row->name, name))
            continue;
        is_known = true;
        if (port.rate == RATE_PATCH && row->built_in == SpvBuiltInInvocationId)
            break;
        if (port.rate == RATE_PATCH && is_per_vertex(row->built_in))
            return;
        if ((port.is_output ? row->outputs : row->inputs) & stage) {
            make_built_in(interface, leaf, row);
            return;
        }
        if ((port.is_output ? row->plain_outputs : row->plain_inputs) & stage)
            return;
    }
    if (is_known)
        reject(lowerer, "%s cannot be an %s of this stage", name, port.is_output ? "output" : "input");
    if (named || is_system)
        reject(lowerer, "'%s' is not a %s", name, named ? "built-in that vk::builtin knows" : "system value");
    if (stage & (port.is_output ? PS | (IN_GROUPS & ~MS) : IN_GROUPS))
        reject(lowerer, "every %s of this stage must be a system value, and '%s' is not",
               port.is_output ? "output" : "input", name);
}
