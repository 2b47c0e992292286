// What only some stages can do. It is looked for after the passes, since code that they remove does no harm.
#include "hlsl/vulkan/vulkan.h"

#include "base/stages.h"
#include "hlsl/lower/builder.h"

#include <spirv/unified1/GLSL.std.450.h>

enum {
    IN_HITS = IN_ANY_HIT | IN_CLOSEST_HIT,
    AT_GEOMETRY = IN_HITS | IN_INTERSECTION,
    ALONG_RAY = AT_GEOMETRY | IN_MISS,
    IN_TRACERS = IN_RAY_GENERATION | IN_CLOSEST_HIT | IN_MISS,
    IN_RAY_STAGES = ALONG_RAY | IN_RAY_GENERATION | IN_CALLABLE,
};

typedef struct Restriction {
    const char *what; // NULL if any stage can do it
    uint32_t stages;
} Restriction;

static Restriction built_in_restriction(SpvBuiltIn built_in) {
    switch (built_in) {
    case SpvBuiltInLaunchIdKHR:
    case SpvBuiltInLaunchSizeKHR: return (Restriction){"ask about a dispatch of rays", IN_RAY_STAGES};
    case SpvBuiltInWorldRayOriginKHR:
    case SpvBuiltInWorldRayDirectionKHR:
    case SpvBuiltInRayTminKHR:
    case SpvBuiltInRayTmaxKHR:
    case SpvBuiltInIncomingRayFlagsKHR: return (Restriction){"ask about the current ray", ALONG_RAY};
    case SpvBuiltInObjectRayOriginKHR:
    case SpvBuiltInObjectRayDirectionKHR:
    case SpvBuiltInObjectToWorldKHR:
    case SpvBuiltInWorldToObjectKHR:
    case SpvBuiltInInstanceId:
    case SpvBuiltInInstanceCustomIndexKHR:
    case SpvBuiltInRayGeometryIndexKHR: return (Restriction){"ask about the object that a ray meets", AT_GEOMETRY};
    case SpvBuiltInPrimitiveId:
        return (Restriction){"ask about a primitive", AT_GEOMETRY | IN_HULL | IN_DOMAIN | IN_GEOMETRY | IN_PIXEL};
    case SpvBuiltInPointSize: return (Restriction){"read a point's size", ~(uint32_t)IN_PIXEL};
    case SpvBuiltInPrimitiveCountNV: return (Restriction){"call SetMeshOutputCounts", IN_MESH};
    case SpvBuiltInTaskCountNV: return (Restriction){"call DispatchMesh", IN_TASK};
    case SpvBuiltInHitKindKHR: return (Restriction){"call HitKind", IN_HITS};
    default: return (Restriction){0};
    }
}

static Restriction memory_restriction(const Module *module, Id pointer) {
    const Instruction *variable = module_definition(module, pointer);
    if (!variable || variable->opcode != SpvOpVariable)
        return (Restriction){0};
    if (variable->operands[0] == SpvStorageClassWorkgroup ||
        variable->operands[0] == SpvStorageClassTaskPayloadWorkgroupEXT)
        return (Restriction){"use groupshared memory", IN_GROUPS};
    if (variable->operands[0] == SpvStorageClassShaderRecordBufferKHR)
        return (Restriction){"read a shader record", IN_RAY_STAGES};
    const Decoration *built_in = module_find_decoration(module, pointer, NO_MEMBER, SpvDecorationBuiltIn);
    bool is_written_id =
        built_in && built_in->values[0] == SpvBuiltInPrimitiveId && variable->operands[0] == SpvStorageClassOutput;
    return built_in && !is_written_id ? built_in_restriction(built_in->values[0]) : (Restriction){0};
}

static bool is_group_scope(const Lowerer *lowerer, Id id) {
    uint32_t scope;
    return constant_value(lowerer, id, &scope) && scope == SpvScopeWorkgroup;
}

// A hull shader can wait for its patch, but has no memory that the patch shares.
static Restriction barrier_restriction(const Lowerer *lowerer, const Instruction *barrier) {
    bool waits = barrier->opcode == SpvOpControlBarrier;
    if (is_group_scope(lowerer, barrier->operands[waits]))
        return (Restriction){waits ? "wait for a thread group" : "have a barrier for a thread group", IN_GROUPS};
    return waits && is_group_scope(lowerer, barrier->operands[0])
               ? (Restriction){"wait for a thread group", IN_GROUPS | IN_HULL}
               : (Restriction){0};
}

static Restriction image_restriction(const Module *module, Id image) {
    enum { DIMENSIONS = 1 };
    bool is_subpass =
        module_definition(module, module_type_of(module, image))->operands[DIMENSIONS] == SpvDimSubpassData;
    return is_subpass ? (Restriction){"read a subpass input", IN_PIXEL} : (Restriction){0};
}

static bool evaluates_input(const Lowerer *lowerer, const Instruction *call) {
    return call->operands[0] == lowerer->glsl && call->operands[1] >= GLSLstd450InterpolateAtCentroid &&
           call->operands[1] <= GLSLstd450InterpolateAtOffset;
}

static Restriction restriction_of(const Lowerer *lowerer, const Instruction *instruction) {
    switch (instruction->opcode) {
    case SpvOpLoad:
    case SpvOpStore:
    case SpvOpAccessChain: return memory_restriction(lowerer->module, instruction->operands[0]);
    case SpvOpControlBarrier:
    case SpvOpMemoryBarrier: return barrier_restriction(lowerer, instruction);
    case SpvOpImageRead: return image_restriction(lowerer->module, instruction->operands[0]);
    case SpvOpExtInst:
        return evaluates_input(lowerer, instruction) ? (Restriction){"evaluate an input", IN_PIXEL} : (Restriction){0};
    case SpvOpKill:
    case SpvOpDemoteToHelperInvocation: return (Restriction){"discard", IN_PIXEL};
    case SpvOpSetMeshOutputsEXT: return (Restriction){"call SetMeshOutputCounts", IN_MESH};
    case SpvOpEmitMeshTasksEXT: return (Restriction){"call DispatchMesh", IN_TASK};
    case SpvOpTraceRayKHR: return (Restriction){"call TraceRay", IN_TRACERS};
    case SpvOpExecuteCallableKHR: return (Restriction){"call CallShader", IN_TRACERS | IN_CALLABLE};
    case SpvOpReportIntersectionKHR: return (Restriction){"call ReportHit", IN_INTERSECTION};
    case SpvOpIgnoreIntersectionKHR: return (Restriction){"call IgnoreHit", IN_ANY_HIT};
    case SpvOpTerminateRayKHR: return (Restriction){"call AcceptHitAndEndSearch", IN_ANY_HIT};
    default: return (Restriction){0};
    }
}

void require_fitting_stage(Lowerer *lowerer, KilnStage stage, const Instruction *instruction) {
    Restriction restriction = restriction_of(lowerer, instruction);
    if (!restriction.what || restriction.stages & 1u << stage)
        return;
    move_to_line(lowerer, instruction->line);
    reject(lowerer, "the %s stage cannot %s [wrong-stage]", shader_attribute_name(stage), restriction.what);
}
