// What the final code does with the resources: which it uses, and what that asks of the device.
#include "dxil/resource/access.h"

#include <stdlib.h>

enum { UAVS_OF_ANY_DEVICE = 8 };
// Among a call's operands.
enum { SAMPLE_OFFSETS = 7, LOAD_OFFSETS = 6 };

typedef struct Survey {
    Shader *shader;
    uint64_t flags;
    DxValues stand_ins;
} Survey;

// The validator overlooks the second offset of a load.
static bool has_computed_offsets(DxValue *call, uint32_t first) {
    for (uint32_t i = first; i < first + 3; i += first == LOAD_OFFSETS ? 2 : 1)
        if (!dx_is_constant(dx_operand(call, i)))
            return true;
    return false;
}

static uint64_t sampling_flags(const Shader *shader, DxValue *call, bool has_least_level) {
    DxValue *last = dx_operand(call, call->count - 1);
    bool is_zero = dx_is_number(last) && dx_real_of(last) == 0;
    return (has_computed_offsets(call, SAMPLE_OFFSETS) ? FLAG_ADVANCED_TEXTURE_OPERATIONS : 0) |
           (has_least_level && shader->validator >= 8 && !is_zero && !dx_is_undefined(last) ? FLAG_TILED_RESOURCES : 0);
}

// Without annotations, the validator does not follow a library's handle into an array.
static uint64_t load_flags(const Shader *shader, const Resource *resource) {
    if (shader->stage == KILN_STAGE_LIBRARY && shader->model < 6 && resource->reflected->type.dimensions.count)
        return 0;
    bool has_lanes = is_typed(resource->kind) && resource->reflected->shape.lanes > 1;
    return resource->resource_class == CLASS_UAV && has_lanes ? FLAG_TYPED_UAV_LOADS : 0;
}

static uint64_t atomic_flags(DxValue *call, Resource *resource) {
    if (scalar_bytes(call->type) == WORD_SIZE)
        return 0;
    resource->has_wide_atomics = true;
    return (is_typed(resource->kind) ? FLAG_TYPED_ATOMICS_64 : 0) | (resource->is_in_heap ? FLAG_HEAP_ATOMICS_64 : 0);
}

static uint64_t view_flags(const Shader *shader, const Resource *resource) {
    if (resource->resource_class != CLASS_UAV)
        return 0;
    return (shader->model >= 7 && !shader->options->resources_may_alias ? FLAG_RESOURCES_MAY_NOT_ALIAS : 0) |
           (is_multisampled(resource->kind) ? FLAG_WRITABLE_MULTISAMPLED_TEXTURES : 0);
}

static uint64_t handle_flags(const Shader *shader, const Resource *resource) {
    uint64_t flags = !resource->is_in_heap                       ? 0
                     : resource->resource_class == CLASS_SAMPLER ? FLAG_SAMPLER_HEAP
                                                                 : FLAG_RESOURCE_HEAP;
    bool is_missed = resource->is_in_heap && shader->validator < 8;
    return flags | (view_flags(shader, resource) & ~(is_missed ? FLAG_WRITABLE_MULTISAMPLED_TEXTURES : 0));
}

static uint64_t operation_flags(const Shader *shader, DxValue *call, DxOperation operation, Resource *resource) {
    switch (operation) {
    case DX_TEXTURE_LOAD:
        return load_flags(shader, resource) |
               (has_computed_offsets(call, LOAD_OFFSETS) ? FLAG_ADVANCED_TEXTURE_OPERATIONS : 0);
    case DX_BUFFER_LOAD: return load_flags(shader, resource);
    case DX_ATOMIC_BIN_OP:
    case DX_ATOMIC_COMPARE_EXCHANGE: return atomic_flags(call, resource);
    case DX_SAMPLE_LEVEL:
    case DX_SAMPLE_CMP_LEVEL_ZERO: return sampling_flags(shader, call, false);
    case DX_SAMPLE:
    case DX_SAMPLE_BIAS:
    case DX_SAMPLE_GRAD:
    case DX_SAMPLE_CMP: return sampling_flags(shader, call, true);
    case DX_SAMPLE_CMP_GRAD:
    case DX_SAMPLE_CMP_BIAS: return sampling_flags(shader, call, true) | FLAG_COMPARISON_GRADIENT_OR_BIAS;
    case DX_TEXTURE_STORE_SAMPLE: return FLAG_ADVANCED_TEXTURE_OPERATIONS | FLAG_WRITABLE_MULTISAMPLED_TEXTURES;
    case DX_SAMPLE_CMP_LEVEL:
    case DX_TEXTURE_GATHER_RAW: return FLAG_ADVANCED_TEXTURE_OPERATIONS;
    default: return 0;
    }
}

// The validator's flag is that of a function's last operation with gradients or derivatives, not of all of them.
static bool decides_comparison_flag(DxOperation operation) {
    return operation == DX_SAMPLE || operation == DX_SAMPLE_BIAS || operation == DX_SAMPLE_GRAD ||
           operation == DX_SAMPLE_CMP;
}

static void survey_handle(Survey *survey, DxValue *stand_in) {
    Shader *shader = survey->shader;
    Resource *resource = resource_of_handle(shader, stand_in);
    DxValue *index = dx_operand(stand_in, STAND_IN_INDEX);
    resource->is_used = true;
    shader->current = resource->first_use;

    survey->flags |= handle_flags(shader, resource);
    append(shader, &survey->stand_ins, stand_in);
    if (!dx_is_number(index) || number_in(index) < resource->count)
        return;
    // For an index out of range DXC takes the first element, so such an index may stand in code that never runs.
    if (shader->options->is_from_hlsl)
        stand_in->operands[STAND_IN_INDEX] = dx_number(shader->dx, 0);
    else
        dxil_error_at(shader, stand_in, "the index %d is outside '%s' [resource-index]", (int32_t)number_in(index),
                      resource->name);
}

static void survey_call(Survey *survey, DxValue *call, DxOperation operation) {
    Shader *shader = survey->shader;
    if (operation == DX_CREATE_HANDLE) {
        survey_handle(survey, call);
        return;
    }
    survey->flags |= operation == DX_CHECK_ACCESS_FULLY_MAPPED ? FLAG_TILED_RESOURCES : 0;
    Resource *resource =
        call->count > HANDLE_OPERAND ? resource_of_handle(shader, dx_operand(call, HANDLE_OPERAND)) : NULL;
    if (!resource)
        return;
    shader->current = resource->first_use;
    mend_operands(call, operation);
    if (decides_comparison_flag(operation))
        survey->flags &= ~FLAG_COMPARISON_GRADIENT_OR_BIAS;
    survey->flags |= operation_flags(shader, call, operation, resource);
    if (operation == DX_CONSTANTS_LOAD)
        check_row(shader, resource, call);
    resource->has_counter |= operation == DX_BUFFER_UPDATE_COUNTER;
}

static uint64_t survey_routine(Survey *survey, const Routine *routine) {
    survey->flags = 0;
    find_used_members(routine->function);
    DX_EACH_INSTRUCTION(instruction, routine->function)
        if (dx_operation_of(instruction))
            survey_call(survey, instruction, dx_operation_of(instruction));
    return survey->flags;
}

uint32_t last_register(const Resource *resource) {
    return resource->count == UINT32_MAX ? UINT32_MAX : resource->first + resource->count - 1;
}

static int compare_registers(const void *left, const void *right) {
    const Resource *a = *(Resource *const *)left, *b = *(Resource *const *)right;
    return a->space != b->space   ? compare_words(&a->space, &b->space)
           : a->first != b->first ? compare_words(&a->first, &b->first)
                                  : compare_words(&a->id, &b->id);
}

static void check_overlaps(Shader *shader, ResourceList list) {
    if (list.count < 2)
        return;
    Resource **sorted = arena_copy(shader->dx->arena, list.items, list.count * sizeof *list.items);
    qsort(sorted, list.count, sizeof *sorted, compare_registers);
    for (uint32_t i = 1; i < list.count; i++) {
        const Resource *earlier = sorted[i - 1], *later = sorted[i];
        shader->current = later->first_use;
        if (earlier->space == later->space && later->first != NO_REGISTER && later->first <= last_register(earlier))
            dxil_error(shader, "'%s' and '%s' both take register %c%u of space %u [register-overlap]", earlier->name,
                       later->name, REGISTER_LETTERS[later->resource_class], later->first, later->space);
    }
}

static void declare_resource(Shader *shader, Resource *resource) {
    ResourceList *list = &shader->resources->used[resource->resource_class];
    resource->id = list->count;
    ARRAY_PUSH(shader->dx->arena, *list, resource);
    if (shader->stage == KILN_STAGE_LIBRARY)
        add_symbol(shader, resource);
}

// Before 1.8 the validator takes each function to use every view that is declared.
static void share_view_flags(Shader *shader) {
    uint64_t flags = 0;
    FOR_EACH(Resource *, view, shader->resources->used[CLASS_UAV])
        flags |= view_flags(shader, *view);
    FOR_EACH(Routine *, routine, shader->routines)
        (*routine)->flags |= flags;
}

void finish_resources(Shader *shader) {
    Resources *resources = shader->resources;
    Survey survey = {.shader = shader};
    FOR_EACH(Routine *, routine, shader->routines)
        (*routine)->flags |= survey_routine(&survey, *routine);
    FOR_EACH(Resource, resource, resources->table)
        if (resource->is_used && holds_constants(resource) && !resource->is_in_heap)
            declared_type(shader, resource); // first, so that a struct is annotated with its constant buffer offsets
    FOR_EACH(Resource, resource, resources->table)
        if (resource->is_used && !resource->is_in_heap)
            declare_resource(shader, resource);
    if (shader->validator < 8)
        share_view_flags(shader);
    for (int i = 0; i < CLASS_COUNT; i++)
        check_overlaps(shader, resources->used[i]);
    FOR_EACH(DxValue *, stand_in, survey.stand_ins)
        finish_handle(shader, *stand_in);
}

ResourceList resources_of(const Shader *shader, ResourceClass resource_class) {
    return shader->resources->used[resource_class];
}

uint64_t declaration_flags(const Shader *shader) {
    uint64_t flags = 0, uavs = 0;
    FOR_EACH(const Resource, resource, shader->resources->table) {
        if (!resource->is_used || resource->is_in_heap)
            continue;
        if (resource->resource_class == CLASS_UAV)
            uavs += shader->validator < 6 ? 1 : resource->count;
        flags |= resource->is_ordered ? FLAG_ORDERED_VIEWS : 0;
        if (resource->kind == KIND_RAW_BUFFER || resource->kind == KIND_STRUCTURED_BUFFER)
            flags |= FLAG_RAW_AND_STRUCTURED_BUFFERS;
    }
    KilnStage stage = shader->stage;
    bool is_unusual_stage = shader->validator < 8 ? stage != KILN_STAGE_COMPUTE && stage != KILN_STAGE_FRAGMENT
                                                  : stage >= KILN_STAGE_VERTEX && stage <= KILN_STAGE_GEOMETRY;
    return flags | (uavs > UAVS_OF_ANY_DEVICE ? FLAG_64_UAVS : 0) |
           (uavs && is_unusual_stage ? FLAG_UAVS_AT_EVERY_STAGE : 0);
}
