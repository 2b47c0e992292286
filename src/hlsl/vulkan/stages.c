// What only some stages can do. It is looked for after the passes, since code that they remove does no harm.
#include "hlsl/vulkan/vulkan.h"

#include "base/stages.h"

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
    case SpvBuiltInHitKindKHR: return (Restriction){"call HitKind", IN_HITS};
    default: return (Restriction){0};
    }
}

static Restriction memory_restriction(const Module *module, Id pointer) {
    const Instruction *variable = module_definition(module, pointer);
    if (!variable || variable->opcode != SpvOpVariable)
        return (Restriction){0};
    if (variable->operands[0] == SpvStorageClassWorkgroup)
        return (Restriction){"use groupshared memory", IN_GROUPS};
    const Decoration *built_in = variable->operands[0] == SpvStorageClassInput
                                     ? module_find_decoration(module, pointer, NO_MEMBER, SpvDecorationBuiltIn)
                                     : NULL;
    return built_in ? built_in_restriction(built_in->values[0]) : (Restriction){0};
}

static Restriction restriction_of(const Lowerer *lowerer, const Instruction *instruction) {
    uint32_t scope;
    switch (instruction->opcode) {
    case SpvOpLoad:
    case SpvOpStore:
    case SpvOpAccessChain: return memory_restriction(lowerer->module, instruction->operands[0]);
    case SpvOpControlBarrier:
        return constant_value(lowerer, instruction->operands[0], &scope) && scope == SpvScopeWorkgroup
                   ? (Restriction){"wait for a thread group", IN_GROUPS | IN_HULL}
                   : (Restriction){0};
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
    reject(lowerer, "the %s stage cannot %s", shader_attribute_name(stage), restriction.what);
}
