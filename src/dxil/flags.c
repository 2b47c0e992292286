// The optional features that a shader needs. The validator works them out again from the code, and they must be equal.
#include "dxil/library/library.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"

static uint64_t flags_of_type(DxType *type) {
    switch (type->kind) {
    case TYPE_HALF: return FLAG_LOW_PRECISION;
    case TYPE_DOUBLE: return FLAG_DOUBLES;
    case TYPE_INTEGER: return type->width == 16 ? FLAG_LOW_PRECISION : type->width == 64 ? FLAG_INT64 : 0;
    case TYPE_POINTER: return type->space == GROUP_MEMORY ? FLAG_REQUIRES_GROUP : 0;
    default: return 0;
    }
}

static uint64_t flags_of_operation(DxOperation operation, DxValue *call) {
    switch (operation) {
    case DX_MSAD: return FLAG_MSAD;
    case DX_FMA: return FLAG_DOUBLE_EXTENSIONS;
    case DX_INNER_COVERAGE: return FLAG_INNER_COVERAGE;
    case DX_VIEW_ID: return FLAG_VIEW_ID;
    case DX_ALLOCATE_RAY_QUERY:
    case DX_ALLOCATE_RAY_QUERY_2:
    case DX_GEOMETRY_INDEX: return FLAG_RAY_TRACING_1_1;
    case DX_ATTRIBUTE_AT_VERTEX: return FLAG_BARYCENTRICS;
    case DX_START_VERTEX_LOCATION:
    case DX_START_INSTANCE_LOCATION: return FLAG_EXTENDED_COMMAND_INFO;
    case DX_WRITE_SAMPLER_FEEDBACK:
    case DX_WRITE_SAMPLER_FEEDBACK_BIAS:
    case DX_WRITE_SAMPLER_FEEDBACK_LEVEL:
    case DX_WRITE_SAMPLER_FEEDBACK_GRAD: return FLAG_SAMPLER_FEEDBACK;
    case DX_GROUP_WAVE_INDEX:
    case DX_GROUP_WAVE_COUNT: return FLAG_WAVES | FLAG_REQUIRES_GROUP;
    case DX_BARRIER:
    case DX_BARRIER_BY_MEMORY_TYPE:
    case DX_BARRIER_BY_MEMORY_HANDLE: return barrier_needs_group(call) ? FLAG_REQUIRES_GROUP : 0;
    default:
        return dx_is_wave_operation(operation)   ? FLAG_WAVES
               : dx_takes_derivatives(operation) ? FLAG_USES_DERIVATIVES
                                                 : 0;
    }
}

static uint64_t flags_of_instruction(Shader *shader, DxValue *instruction) {
    DxOpcode opcode = instruction->opcode;
    DxOperation operation = dx_operation_of(instruction);
    DxType *type = instruction->type;
    if ((opcode == OP_CALL && !operation) || opcode == OP_EXTRACT_ELEMENT || opcode == OP_INSERT_ELEMENT)
        return 0;
    if (type == shader->dx->i8)
        dxil_error_at(shader, instruction, "Direct3D has no 8-bit integers [not-in-direct3d]");
    uint64_t flags = flags_of_type(type);
    for (uint32_t i = 0; i < instruction->count; i++)
        flags |= flags_of_type(dx_operand(instruction, i)->type);
    if (flags & FLAG_DOUBLES && (opcode == OP_FDIV || (opcode >= OP_FPTOUI && opcode <= OP_SITOFP)))
        flags |= FLAG_DOUBLE_EXTENSIONS;
    if (flags & FLAG_INT64 && (opcode == OP_ATOMIC || opcode == OP_COMPARE_EXCHANGE))
        flags |= FLAG_SHARED_ATOMICS_64;
    return flags | flags_of_operation(operation, instruction);
}

static uint64_t flags_of_routine(Shader *shader, const Routine *routine) {
    uint64_t flags = shader->dx->has_min_precision ? 0 : FLAG_NATIVE_LOW_PRECISION;
    flags |= (shader->options->is_unoptimized ? FLAG_NO_OPTIMIZATION : 0) |
             (shader->options->all_resources_bound ? FLAG_ALL_RESOURCES_BOUND : 0);
    DX_EACH_INSTRUCTION(item, routine->function)
        flags |= flags_of_instruction(shader, item);
    if (flags & FLAG_USES_DERIVATIVES && flags & FLAG_WAVES && !shader->options->is_unoptimized &&
        (shader->library || routine->stage == KILN_STAGE_FRAGMENT))
        warn_of_wave_gradients(shader, routine->function);
    if (flags & FLAG_USES_DERIVATIVES && (routine->stage == KILN_STAGE_MESH || routine->stage == KILN_STAGE_TASK))
        flags |= FLAG_MESH_DERIVATIVES;
    return flags | (shader->entry ? stage_flags(shader) : 0);
}

// The flags that this version of the validator does not yet compute.
static uint64_t unknown_flags(const Shader *shader) {
    uint64_t before_1_8 = FLAG_USES_DERIVATIVES | FLAG_REQUIRES_GROUP | (shader->entry ? 0 : FLAG_MESH_DERIVATIVES);
    return (shader->validator < 9 ? FLAG_SAMPLER_FEEDBACK : 0) | (shader->validator < 8 ? before_1_8 : 0) |
           (shader->validator < 6 ? FLAG_BARYCENTRICS : 0);
}

void find_flags(Shader *shader) {
    uint64_t of_all =
        shader->validator < 8 && !shader->entry && has_ray_pipeline_flags(shader) ? FLAG_RAY_TRACING_1_1 : 0;
    FOR_EACH(Routine *, entry, shader->routines) {
        Routine *routine = *entry;
        routine->flags = (routine->flags | of_all | flags_of_routine(shader, routine)) & ~unknown_flags(shader);
        shader->flags |= routine->flags;
    }
    shader->flags |= declaration_flags(shader);
    shader->flags &= ~(FLAG_USES_DERIVATIVES | FLAG_REQUIRES_GROUP); // only functions have these
}

uint64_t feature_bits(uint64_t flags) {
    enum { MINIMUM_PRECISION = 4, NATIVE_LOW_PRECISION = 18 };
    // clang-format off
    static const uint64_t features[] = {
        FLAG_DOUBLES, 0, FLAG_UAVS_AT_EVERY_STAGE, FLAG_64_UAVS, 0, FLAG_DOUBLE_EXTENSIONS, FLAG_MSAD, 0,
        FLAG_TILED_RESOURCES, FLAG_STENCIL_REFERENCE, FLAG_INNER_COVERAGE, FLAG_TYPED_UAV_LOADS, FLAG_ORDERED_VIEWS,
        FLAG_LAYER_OR_VIEWPORT_OUTPUT, FLAG_WAVES, FLAG_INT64, FLAG_VIEW_ID, FLAG_BARYCENTRICS, 0, FLAG_SHADING_RATE,
        FLAG_RAY_TRACING_1_1, FLAG_SAMPLER_FEEDBACK, FLAG_TYPED_ATOMICS_64, FLAG_SHARED_ATOMICS_64,
        FLAG_MESH_DERIVATIVES, FLAG_RESOURCE_HEAP, FLAG_SAMPLER_HEAP, 0, FLAG_HEAP_ATOMICS_64,
        FLAG_ADVANCED_TEXTURE_OPERATIONS, FLAG_WRITABLE_MULTISAMPLED_TEXTURES, FLAG_COMPARISON_GRADIENT_OR_BIAS,
        FLAG_EXTENDED_COMMAND_INFO, [40] = FLAG_USES_DERIVATIVES, FLAG_REQUIRES_GROUP};
    // clang-format on
    uint64_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(features); i++)
        bits |= (uint64_t)((flags & features[i]) != 0) << i;
    if (flags & FLAG_LOW_PRECISION)
        bits |= UINT64_C(1) << (flags & FLAG_NATIVE_LOW_PRECISION ? NATIVE_LOW_PRECISION : MINIMUM_PRECISION);
    return bits;
}
