// The structs of d3d12shader.h, and their values for what a container tells.
#pragma once

#include "container/dxc_interfaces.h"
#include "container/shader_reflection.h"

// D3D12_SHADER_INPUT_BIND_DESC
typedef struct BindingDescription {
    const char *name;
    uint32_t type, first, count, flags, return_type, dimension, samples, space, id;
} BindingDescription;

// D3D12_SIGNATURE_PARAMETER_DESC
typedef struct ParameterDescription {
    const char *semantic;
    uint32_t index, row, system_value, scalar;
    uint8_t mask, usage;
    uint32_t stream, min_precision;
} ParameterDescription;

// D3D12_SHADER_BUFFER_DESC
typedef struct BufferDescription {
    const char *name;
    uint32_t type, variable_count, size, flags;
} BufferDescription;

// D3D12_SHADER_VARIABLE_DESC
typedef struct VariableDescription {
    const char *name;
    uint32_t offset, size, flags;
    void *default_value;
    uint32_t first_texture, texture_count, first_sampler, sampler_count;
} VariableDescription;

// D3D12_SHADER_TYPE_DESC
typedef struct TypeDescription {
    uint32_t form, scalar, rows, columns, elements, member_count, offset;
    const char *name;
} TypeDescription;

// What the descriptions of a shader and of a function share.
typedef struct InstructionCounts {
    uint32_t all, registers, array_bytes, definitions, declarations, samples, loads, comparisons, biases, gradients;
    uint32_t floats, ints, uints, static_branches, branches, macros, array_accesses;
} InstructionCounts;

// D3D12_SHADER_DESC
typedef struct ShaderDescription {
    uint32_t version;
    const char *creator;
    uint32_t flags, buffer_count, binding_count, input_count, output_count;
    InstructionCounts counts;
    uint32_t cuts, emits, output_topology, most_vertices, input_primitive, patch_constant_count, instances;
    uint32_t control_points, tessellated_primitive, partitioning, domain, barriers, atomics, stores;
} ShaderDescription;

// D3D12_LIBRARY_DESC
typedef struct LibraryDescription {
    const char *creator;
    uint32_t flags, function_count;
} LibraryDescription;

// D3D12_FUNCTION_DESC
typedef struct FunctionDescription {
    uint32_t version;
    const char *creator;
    uint32_t flags, buffer_count, binding_count;
    InstructionCounts counts;
    uint32_t moves, conditional_moves, conversions, bitwise, feature_level;
    uint64_t features;
    const char *name;
    int32_t parameter_count;
    ComBool has_result, has_old_vertex_shader, has_old_pixel_shader;
} FunctionDescription;

typedef ARRAY(ParameterDescription) ParameterDescriptions;

BindingDescription describe_binding(const ShaderResource *resource);
ParameterDescriptions describe_parameters(Arena *arena, const ShaderReflection *shader, ShaderElements elements,
                                          bool is_input);
BufferDescription describe_buffer(Arena *arena, const ShaderResource *resource);
VariableDescription describe_buffer_variable(const ShaderReflection *shader, const ShaderResource *resource,
                                             const ShaderMember *member);
// These two leave the counts of buffers, bindings and parameters to the caller.
ShaderDescription describe_whole_shader(const ShaderReflection *shader);
FunctionDescription describe_function(const ShaderReflection *library, const ShaderFunction *function);
// D3D_SHADER_REQUIRES_*.
uint64_t required_features(const ShaderReflection *shader);
