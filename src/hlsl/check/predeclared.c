// The constants, structs and heaps that every program can name. Each is declared when it is first missed.
#include "hlsl/check/declarations.h"
#include "hlsl/check/expressions.h"
#include "hlsl/check/scopes.h"
#include "hlsl/check/type_names.h"
#include "hlsl/intrinsics.h"

typedef struct NamedNumber {
    const char *name;
    uint32_t value;
} NamedNumber;

static const NamedNumber global_constants[] = {
    {"RAY_FLAG_NONE", 0},
    {"RAY_FLAG_FORCE_OPAQUE", SpvRayFlagsOpaqueKHRMask},
    {"RAY_FLAG_FORCE_NON_OPAQUE", SpvRayFlagsNoOpaqueKHRMask},
    {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", SpvRayFlagsTerminateOnFirstHitKHRMask},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", SpvRayFlagsSkipClosestHitShaderKHRMask},
    {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", SpvRayFlagsCullBackFacingTrianglesKHRMask},
    {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", SpvRayFlagsCullFrontFacingTrianglesKHRMask},
    {"RAY_FLAG_CULL_OPAQUE", SpvRayFlagsCullOpaqueKHRMask},
    {"RAY_FLAG_CULL_NON_OPAQUE", SpvRayFlagsCullNoOpaqueKHRMask},
    {"RAY_FLAG_SKIP_TRIANGLES", SpvRayFlagsSkipTrianglesKHRMask},
    {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", SpvRayFlagsSkipAABBsKHRMask},
    {"RAY_FLAG_FORCE_OMM_2_STATE", SpvRayFlagsForceOpacityMicromap2StateEXTMask},
    {"CLUSTER_ID_INVALID", UINT32_MAX},
    {"RAYQUERY_FLAG_NONE", 0},
    {"RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", QUERY_ALLOWS_OPACITY_MICROMAPS},
    {"COMMITTED_NOTHING", 0},
    {"COMMITTED_TRIANGLE_HIT", 1},
    {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2},
    {"CANDIDATE_NON_OPAQUE_TRIANGLE", 0},
    {"CANDIDATE_PROCEDURAL_PRIMITIVE", 1},
    {"HIT_KIND_NONE", 0},
    {"HIT_KIND_TRIANGLE_FRONT_FACE", 0xfe},
    {"HIT_KIND_TRIANGLE_BACK_FACE", 0xff},
    {"SAMPLER_FEEDBACK_MIN_MIP", 0},
    {"SAMPLER_FEEDBACK_MIP_REGION_USED", 1},
    {"STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1}, // as DXC spells it
    {"STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1},
    {"STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2},
    {"STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2},
    {"STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 4},
    {"RAYTRACING_PIPELINE_FLAG_NONE", 0},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", SpvRayFlagsSkipTrianglesKHRMask},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", SpvRayFlagsSkipAABBsKHRMask},
    {"RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", 0x400},
    {"UAV_MEMORY", BARRIER_UAV_MEMORY},
    {"GROUP_SHARED_MEMORY", BARRIER_GROUP_SHARED_MEMORY},
    {"ALL_MEMORY", BARRIER_ALL_MEMORY},
    {"NODE_INPUT_MEMORY", 4},
    {"NODE_OUTPUT_MEMORY", 8},
    {"REORDER_SCOPE", BARRIER_REORDER_SCOPE},
    {"GROUP_SYNC", BARRIER_GROUP_SYNC},
    {"GROUP_SCOPE", BARRIER_GROUP_SCOPE},
    {"DEVICE_SCOPE", BARRIER_DEVICE_SCOPE},
    {0},
};

static const NamedNumber vk_constants[] = {
    {"CrossDeviceScope", SpvScopeCrossDevice},
    {"DeviceScope", SpvScopeDevice},
    {"WorkgroupScope", SpvScopeWorkgroup},
    {"SubgroupScope", SpvScopeSubgroup},
    {"InvocationScope", SpvScopeInvocation},
    {"QueueFamilyScope", SpvScopeQueueFamily},
    {0},
};

static const struct {
    const char *name;
    NamedNumber floats[4]; // each member's name and width
} structs[] = {
    {"RayDesc", {{"Origin", 3}, {"TMin", 1}, {"Direction", 3}, {"TMax", 1}}},
    {"BuiltInTriangleIntersectionAttributes", {{"barycentrics", 2}}},
    {"BuiltInTrianglePositions", {{"p0", 3}, {"p1", 3}, {"p2", 3}}},
};

static const char *const flag_types[] = {"RAY_FLAG",       "RAYQUERY_FLAG",    "COMMITTED_STATUS",
                                         "CANDIDATE_TYPE", "MEMORY_TYPE_FLAG", "BARRIER_SEMANTIC_FLAG"};

static Binding *declare_type(Parser *parser, Symbol *name, Type *type) {
    Binding *binding = scope_declare(parser, parser->unit->global, name, 0, BINDING_TYPE);
    binding->type = type;
    return binding;
}

static Binding *declare_struct(Parser *parser, Symbol *name, const NamedNumber *floats) {
    Type *type = struct_create(parser, name->text, 0, parser->unit->global);
    for (uint32_t i = 0; i < COUNT_OF(structs[0].floats) && floats[i].name; i++) {
        Declared member = {.name = intern(parser, floats[i].name),
                           .type = type_components(parser->types, SCALAR_FLOAT, floats[i].value)};
        scope_declare(parser, type->record->scope, member.name, 0, BINDING_FIELD)->field =
            struct_add_field(parser, type, member, 0);
    }
    type->record->is_complete = true;
    return declare_type(parser, name, type);
}

// The type's `length` is 1 for the sampler heap, and 0 for the resource heap.
static Binding *declare_heap(Parser *parser, Symbol *name) {
    Type *type = type_object(parser->types, object_named("descriptor heap"), NULL, name->text[0] == 'S', false);
    Binding *binding = scope_declare(parser, parser->unit->global, name, 0, BINDING_VARIABLE);
    binding->variable = variable_create(parser, (Declared){.name = name, .type = type}, VARIABLE_RESOURCE);
    return binding;
}

Binding *declare_predeclared(Parser *parser, Scope *scope, Symbol *name) {
    for (const NamedNumber *row = scope == parser->unit->vk ? vk_constants : global_constants; row->name; row++) {
        if (text_equal(row->name, name->text)) {
            Binding *binding = scope_declare(parser, scope, name, 0, BINDING_CONSTANT);
            binding->constant = expr_number(parser, SCALAR_UINT, (Constant){.bits = row->value}, 0);
            return binding;
        }
    }
    if (scope == parser->unit->vk)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(structs); i++) {
        if (text_equal(structs[i].name, name->text))
            return declare_struct(parser, name, structs[i].floats);
    }
    for (size_t i = 0; i < COUNT_OF(flag_types); i++) {
        if (text_equal(flag_types[i], name->text))
            return declare_type(parser, name, type_scalar(parser->types, SCALAR_UINT));
    }
    bool is_heap = text_equal(name->text, "ResourceDescriptorHeap") || text_equal(name->text, "SamplerDescriptorHeap");
    return is_heap && model_at_least(parser->program, SHADER_MODEL_6(6)) ? declare_heap(parser, name) : NULL;
}

void warn_of_later_constant(const Parser *parser, const Symbol *name, Location location) {
    static const char *const since_6_9[] = {"RAY_FLAG_FORCE_OMM_2_STATE", "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS",
                                            "RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", "REORDER_SCOPE"};
    for (size_t i = 0; i < COUNT_OF(since_6_9) && !model_at_least(parser->program, SHADER_MODEL_6(9)); i++)
        if (text_equal(name->text, since_6_9[i]))
            warn_if_reached(parser, "hlsl-availability-constant", location,
                            "'%s' means nothing before shader model 6.9", name->text);
}

Type *predeclared_struct(Parser *parser, const char *name) {
    Symbol *symbol = intern(parser, name);
    Binding *binding = scope_find_own(parser, parser->unit->global, symbol);
    if (!binding)
        binding = declare_predeclared(parser, parser->unit->global, symbol);
    if (binding->kind != BINDING_TYPE || binding->location)
        fail_at(parser, binding->location, "this hides the built-in '%s', which the program needs [hidden-built-in]",
                name);
    return binding->type;
}

Type *truth_type(Parser *parser, bool value) {
    Symbol *name = intern(parser, value ? "true_type" : "false_type");
    const Binding *earlier = scope_find_own(parser, parser->unit->std, name);
    if (earlier && earlier->kind == BINDING_TYPE)
        return earlier->type;
    Type *type = struct_create(parser, name->text, here(parser), parser->unit->std);
    type->record->is_complete = true;
    scope_declare(parser, type->record->scope, intern(parser, "value"), 0, BINDING_CONSTANT)->constant =
        expr_number(parser, SCALAR_BOOL, (Constant){.bits = value}, 0);
    return scope_declare(parser, parser->unit->std, name, 0, BINDING_TYPE)->type = type;
}

void add_predeclared_names(Arena *arena, bool is_global, Strings *names) {
    for (const NamedNumber *row = is_global ? global_constants : vk_constants; row->name; row++)
        ARRAY_PUSH(arena, *names, row->name);
    for (size_t i = 0; is_global && i < COUNT_OF(structs); i++)
        ARRAY_PUSH(arena, *names, structs[i].name);
}
