// Where DXC's values are odd, these are the same, since engines have come to rely on them.
#include "dxcapi/descriptions.h"

#include "dxil/shader.h"

enum { ROW_BYTES = 16, MAJOR_MODEL = 6, REQUIRES_EARLY_DEPTH_STENCIL = 2 };

// D3D_SHADER_INPUT_TYPE
static uint32_t input_type(const ShaderBinding *binding) {
    enum {
        CONSTANTS,
        TEXTURE_BUFFER,
        TEXTURE,
        SAMPLER,
        TYPED,
        STRUCTURED,
        RAW = 7,
        COUNTED = 11,
        ACCELERATION,
        FEEDBACK
    };
    bool is_written = binding->register_class == 'u';
    switch (binding->kind) {
    case KIND_CONSTANT_BUFFER: return CONSTANTS;
    case KIND_TEXTURE_BUFFER: return TEXTURE_BUFFER;
    case KIND_SAMPLER: return SAMPLER;
    case KIND_STRUCTURED_BUFFER: return binding->has_counter ? COUNTED : STRUCTURED + is_written;
    case KIND_RAW_BUFFER: return RAW + is_written;
    case KIND_ACCELERATION_STRUCTURE: return ACCELERATION;
    case KIND_FEEDBACK_2D:
    case KIND_FEEDBACK_2D_ARRAY: return FEEDBACK;
    default: return is_written ? TYPED : TEXTURE;
    }
}

// D3D_RESOURCE_RETURN_TYPE
static uint32_t return_type(ElementType element) {
    enum { UNORM = 1, SNORM, SINT, UINT, FLOAT, MIXED, DOUBLE };
    static const uint8_t types[] = {MIXED, MIXED,  SINT,  UINT,  SINT,  UINT,  SINT,  UINT, FLOAT,
                                    FLOAT, DOUBLE, SNORM, UNORM, SNORM, UNORM, SNORM, UNORM};
    return types[element];
}

// D3D_SRV_DIMENSION
static uint32_t dimension_of(ResourceKind kind) {
    static const uint8_t dimensions[] = {
        [KIND_TYPED_BUFFER] = 1,  [KIND_RAW_BUFFER] = 1,          [KIND_STRUCTURED_BUFFER] = 1,
        [KIND_TEXTURE_1D] = 2,    [KIND_TEXTURE_1D_ARRAY] = 3,    [KIND_TEXTURE_2D] = 4,
        [KIND_FEEDBACK_2D] = 4,   [KIND_TEXTURE_2D_ARRAY] = 5,    [KIND_FEEDBACK_2D_ARRAY] = 5,
        [KIND_TEXTURE_2D_MS] = 6, [KIND_TEXTURE_2D_MS_ARRAY] = 7, [KIND_TEXTURE_3D] = 8,
        [KIND_TEXTURE_CUBE] = 9,  [KIND_TEXTURE_CUBE_ARRAY] = 10};
    return kind < COUNT_OF(dimensions) ? dimensions[kind] : 0;
}

static uint32_t samples_of(const ShaderResource *resource) {
    switch (resource->binding.kind) {
    case KIND_STRUCTURED_BUFFER: return resource->size;
    case KIND_TEXTURE_2D_MS:
    case KIND_TEXTURE_2D_MS_ARRAY: return resource->samples;
    case KIND_CONSTANT_BUFFER:
    case KIND_SAMPLER:
    case KIND_RAW_BUFFER:
    case KIND_TEXTURE_BUFFER: return 0;
    default: return UINT32_MAX;
    }
}

static const char *resource_name(const ShaderResource *resource) {
    return resource->binding.name ? resource->binding.name : "";
}

BindingDescription describe_binding(const ShaderResource *resource) {
    enum { USER_PACKED = 1, COMPARES, FIRST_LANE_BIT = 2 };
    const ShaderBinding *binding = &resource->binding;
    bool is_block = binding->kind == KIND_CONSTANT_BUFFER || binding->kind == KIND_TEXTURE_BUFFER;
    return (BindingDescription){
        .name = resource_name(resource),
        .type = input_type(binding),
        .first = binding->first,
        .count = !binding->count && binding->kind == KIND_CONSTANT_BUFFER ? UINT32_MAX : binding->count,
        .flags = is_block             ? USER_PACKED
                 : resource->compares ? COMPARES
                 : resource->lanes    ? (resource->lanes - 1) % 4 << FIRST_LANE_BIT
                                      : 0,
        .return_type = is_block || binding->kind == KIND_SAMPLER ? 0 : return_type(resource->element),
        .dimension = dimension_of(binding->kind),
        .samples = samples_of(resource),
        .space = binding->space,
        .id = resource->id};
}

static const char *semantic_of(Arena *arena, const ShaderElement *element) {
    char *name = text_copy(arena, element->semantic);
    for (char *letter = name; *letter && element->kind != SV_NONE; letter++)
        *letter = *letter >= 'a' && *letter <= 'z' ? (char)(*letter - 'a' + 'A') : *letter;
    return name;
}

ParameterDescriptions describe_parameters(Arena *arena, const ShaderReflection *shader, ShaderElements elements,
                                          bool is_input) {
    enum { UINT = 1, SINT, FLOAT, INNER_COVERAGE = 70, ALL_COLUMNS = 15 };
    static const struct {
        uint8_t scalar, min_precision;
    } forms[] = {[ELEMENT_BOOL] = {UINT, 0},    [ELEMENT_INT16] = {SINT, 4},  [ELEMENT_UINT16] = {UINT, 5},
                 [ELEMENT_INT32] = {SINT, 0},   [ELEMENT_UINT32] = {UINT, 0}, [ELEMENT_FLOAT16] = {FLOAT, 1},
                 [ELEMENT_FLOAT32] = {FLOAT, 0}};
    ParameterDescriptions rows = {0};
    FOR_EACH(const ShaderElement, element, elements) {
        uint32_t all = (1u << element->columns) - 1, column = (uint32_t)MAX(element->column, 0);
        uint32_t used = (shader->knows_usage ? element->used : all) << column;
        ElementType type = element->element < COUNT_OF(forms) ? element->element : ELEMENT_NONE;
        ParameterDescription row = {
            .semantic = semantic_of(arena, element),
            .system_value = element->kind == SV_INNER_COVERAGE
                                ? INNER_COVERAGE
                                : system_value_number(element->kind, (Domain)shader->entries.items[0].domain),
            .scalar = forms[type].scalar,
            .mask = (uint8_t)(all << column),
            .usage = (uint8_t)(is_input ? used : ~used & ALL_COLUMNS),
            .stream = element->stream,
            .min_precision = forms[type].min_precision};
        for (uint32_t i = 0; i < element->indices.count; i++) {
            row.index = element->indices.items[i];
            row.row = (uint32_t)element->row + i;
            ARRAY_PUSH(arena, rows, row);
        }
    }
    return rows;
}

BufferDescription describe_buffer(Arena *arena, const ShaderResource *resource) {
    enum { CONSTANTS, TEXTURE_BUFFER, STRUCTURED = 3 };
    if (resource->binding.kind != KIND_STRUCTURED_BUFFER)
        return (BufferDescription){resource_name(resource),
                                   resource->binding.kind == KIND_TEXTURE_BUFFER ? TEXTURE_BUFFER : CONSTANTS,
                                   resource->members.count, ROUND_UP(resource->size, ROW_BYTES), 0};
    Buffer name = {.arena = arena};
    buffer_append_text(&name, resource_name(resource));
    for (uint32_t i = 0; i < resource->dimensions; i++)
        buffer_append_text(&name, "[0]");
    return (BufferDescription){name.data, STRUCTURED, 1, resource->size, 0};
}

VariableDescription describe_buffer_variable(const ShaderReflection *shader, const ShaderResource *resource,
                                             const ShaderMember *member) {
    enum { USED = 2 };
    uint32_t none = resource->binding.kind == KIND_CONSTANT_BUFFER ? 0 : UINT32_MAX;
    if (resource->binding.kind == KIND_STRUCTURED_BUFFER)
        return (VariableDescription){"$Element", 0, resource->size, USED, .first_texture = none, .first_sampler = none};
    bool is_used = member->is_used || resource->members.count == 1 || !shader->knows_usage;
    return (VariableDescription){member->name,       member->offset,        member->size,
                                 is_used ? USED : 0, .first_texture = none, .first_sampler = none};
}

static uint32_t counter(const Metadata *metadata, const char *name) {
    MetadataNode pairs = metadata_at(metadata, metadata_list(metadata, "dx.counters"), 0);
    for (uint32_t i = 0; i < pairs.items.count; i += 2)
        if (metadata_at(metadata, pairs, i).text && text_equal(metadata_at(metadata, pairs, i).text, name))
            return metadata_number(metadata, pairs, i + 1);
    return 0;
}

static InstructionCounts instruction_counts(const Metadata *metadata) {
    return (InstructionCounts){
        .all = counter(metadata, "insts"),
        .array_bytes = counter(metadata, "array_local_bytes") + counter(metadata, "array_static_bytes") +
                       counter(metadata, "array_tgsm_bytes"),
        .samples = counter(metadata, "tex_norm"),
        .loads = counter(metadata, "tex_load"),
        .comparisons = counter(metadata, "tex_cmp"),
        .biases = counter(metadata, "tex_bias"),
        .gradients = counter(metadata, "tex_grad"),
        .floats = counter(metadata, "floats"),
        .ints = counter(metadata, "ints"),
        .uints = counter(metadata, "uints"),
        .branches = counter(metadata, "branches"),
        .array_accesses = counter(metadata, "array_local_ldst") + counter(metadata, "array_static_ldst") +
                          counter(metadata, "array_tgsm_ldst")};
}

static uint32_t version_of(uint32_t kind, uint32_t model) {
    return kind << 16 | MAJOR_MODEL << 4 | model;
}

ShaderDescription describe_whole_shader(const ShaderReflection *shader) {
    enum { PATCH_OF_NO_POINTS = 7 };
    const Metadata *metadata = &shader->metadata;
    const ShaderEntry *entry = shader->entries.items;
    bool is_hull = shader->stage == KILN_STAGE_HULL;
    return (ShaderDescription){
        .version = version_of(entry->kind, shader->model),
        .creator = metadata_at(metadata, metadata_at(metadata, metadata_list(metadata, "llvm.ident"), 0), 0).text,
        .counts = instruction_counts(metadata),
        .cuts = counter(metadata, "gs_cut"),
        .emits = counter(metadata, "gs_emit"),
        .output_topology = entry->output_topology,
        .most_vertices = shader->stage == KILN_STAGE_GEOMETRY ? entry->output_points : 0,
        .input_primitive = is_hull ? PATCH_OF_NO_POINTS + entry->input_points : entry->input_primitive,
        .instances = entry->instances,
        .control_points = is_hull ? entry->output_points : entry->input_points,
        .tessellated_primitive = entry->tessellated_primitive,
        .partitioning = entry->partitioning,
        .domain = entry->domain,
        .barriers = counter(metadata, "barrier"),
        .atomics = counter(metadata, "atomic"),
        .stores = counter(metadata, "tex_store")};
}

static uint64_t early_depth_requirement(const ShaderEntry *entry) {
    return entry->flags & FLAG_EARLY_DEPTH_STENCIL ? REQUIRES_EARLY_DEPTH_STENCIL : 0;
}

FunctionDescription describe_function(const ShaderReflection *library, const ShaderFunction *function) {
    uint64_t features = function->features & ~(REQUIRES_EARLY_DEPTH_STENCIL | feature_bits(FLAG_USES_DERIVATIVES));
    FOR_EACH(const ShaderEntry, entry, library->entries)
        if (text_equal(entry->name, function->name))
            features |= early_depth_requirement(entry);
    return (FunctionDescription){
        .version = version_of(function->kind, library->model), .features = features, .name = function->name};
}

uint64_t required_features(const ShaderReflection *shader) {
    return feature_bits(shader->entries.items[0].flags) | early_depth_requirement(shader->entries.items);
}
