#include "container/shader_reflection.h"

#include "container/buffer_members.h"
#include "container/entry_points.h"
#include "container/runtime_parts.h"

static void take_resource_type(MemberReader *reader, ShaderResource *resource, uint32_t pointer) {
    const TypeTable *types = &reader->metadata->types;
    uint32_t index = type_part(type_at(types, pointer), 0);
    for (; type_at(types, index).code == TYPE_CODE_ARRAY; resource->dimensions++)
        index = type_part(type_at(types, index), 0);
    resource->type_name = type_at(types, index).name ? type_at(types, index).name : "";
    BitcodeType texel = type_at(types, type_part(type_at(types, index), 0));
    ResourceKind kind = resource->binding.kind;
    if (kind <= KIND_TYPED_BUFFER && texel.code == TYPE_CODE_VECTOR)
        resource->lanes = texel.number;
    if (kind == KIND_STRUCTURED_BUFFER)
        resource->size = stored_size_of(reader, index);
    if (kind_has_members(kind))
        resource->members = read_members(reader, index, kind != KIND_STRUCTURED_BUFFER);
    if (kind == KIND_TEXTURE_BUFFER)
        FOR_EACH(const ShaderMember, member, resource->members)
            resource->size = MAX(resource->size, member->offset + member->size);
}

static ShaderResource read_resource(MemberReader *reader, ShaderBinding binding) {
    enum { ID, SYMBOL, SIZE_OR_SAMPLER_KIND = 6, SAMPLES, IS_ORDERED = 9 };
    const Metadata *metadata = reader->metadata;
    MetadataNode node = binding.node, tags = metadata_at(metadata, node, node.items.count - 1);
    char letter = binding.register_class;
    ShaderResource resource = {.binding = binding,
                               .id = metadata_number(metadata, node, ID),
                               .element = letter == 't' || letter == 'u'
                                              ? element_of_node(metadata_tagged(metadata, tags, RESOURCE_TAG_ELEMENT))
                                              : ELEMENT_NONE,
                               .samples = letter == 't' ? metadata_number(metadata, node, SAMPLES) : 0,
                               .is_ordered = letter == 'u' && metadata_number(metadata, node, IS_ORDERED),
                               .compares = letter == 's' && metadata_number(metadata, node, SIZE_OR_SAMPLER_KIND) == 1,
                               .size = letter == 'b' ? metadata_number(metadata, node, SIZE_OR_SAMPLER_KIND) : 0};
    take_resource_type(reader, &resource, metadata_at(metadata, node, SYMBOL).type);
    return resource;
}

static bool read_resources(Arena *arena, ShaderReflection *reflection) {
    MemberReader reader = member_reader_create(arena, &reflection->metadata, reflection->has_min_precision);
    ShaderBindings bindings = shader_bindings(arena, &reflection->metadata);
    for (const char *letter = "bstu"; *letter; letter++)
        FOR_EACH(const ShaderBinding, binding, bindings)
            if (binding->register_class == *letter && !reader.failed)
                ARRAY_PUSH(arena, reflection->resources, read_resource(&reader, *binding));
    return !reader.failed;
}

static ShaderElements read_elements(Arena *arena, const Metadata *metadata, MetadataNode list) {
    enum { NAME = 1, SCALAR, KIND, INDICES, INTERPOLATION, COLUMNS = 7, ROW, COLUMN, TAGS };
    enum { MOST_ELEMENTS = 1024, MOST_ROWS = 32 };
    ShaderElements elements = {0};
    for (uint32_t i = 0; i < MIN(list.items.count, (uint32_t)MOST_ELEMENTS); i++) {
        MetadataNode node = metadata_at(metadata, list, i), tags = metadata_at(metadata, node, TAGS);
        MetadataNode indices = metadata_at(metadata, node, INDICES);
        const char *semantic = metadata_at(metadata, node, NAME).text;
        int32_t row = (int32_t)metadata_number(metadata, node, ROW);
        ShaderElement element = {.semantic = semantic ? semantic : "",
                                 .kind = (SemanticKind)MIN(metadata_number(metadata, node, KIND), (uint32_t)SV_UNKNOWN),
                                 .element = element_of_node(metadata_at(metadata, node, SCALAR)),
                                 .interpolation = metadata_number(metadata, node, INTERPOLATION),
                                 .stream = (uint32_t)metadata_tagged(metadata, tags, TAG_STREAM).number,
                                 .row = row,
                                 .column = row < 0 ? -1 : (int32_t)(metadata_number(metadata, node, COLUMN) % 4),
                                 .columns = MIN(metadata_number(metadata, node, COLUMNS), 4u),
                                 .used = (uint32_t)metadata_tagged(metadata, tags, TAG_USED_COLUMNS).number};
        for (uint32_t j = 0; j < MIN(indices.items.count, (uint32_t)MOST_ROWS); j++)
            ARRAY_PUSH(arena, element.indices, metadata_number(metadata, indices, j));
        ARRAY_PUSH(arena, elements, element);
    }
    return elements;
}

// Stores the list's items, up to a NULL, if the properties have it.
static void take_numbers(const Metadata *metadata, MetadataNode list, uint32_t *const *fields) {
    for (uint32_t i = 0; fields[i] && i < list.items.count; i++)
        *fields[i] = metadata_number(metadata, list, i);
}

static void take_properties(const Metadata *metadata, MetadataNode properties, ShaderEntry *entry) {
    uint32_t other, *threads[] = {entry->threads, entry->threads + 1, entry->threads + 2, NULL};
    MetadataNode mesh = metadata_tagged(metadata, properties, PROPERTY_MESH);
    entry->flags = metadata_tagged(metadata, properties, PROPERTY_FLAGS).number;
    take_numbers(metadata, metadata_tagged(metadata, properties, PROPERTY_THREADS), threads);
    take_numbers(metadata, metadata_at(metadata, mesh, 0), threads);
    take_numbers(metadata, metadata_at(metadata, metadata_tagged(metadata, properties, PROPERTY_AMPLIFICATION), 0),
                 threads);
    take_numbers(metadata, metadata_tagged(metadata, properties, PROPERTY_GEOMETRY),
                 (uint32_t *[]){&entry->input_primitive, &entry->output_points, &other, &entry->output_topology,
                                &entry->instances, NULL});
    take_numbers(metadata, metadata_tagged(metadata, properties, PROPERTY_DOMAIN),
                 (uint32_t *[]){&entry->domain, &entry->input_points, NULL});
    take_numbers(metadata, metadata_tagged(metadata, properties, PROPERTY_HULL),
                 (uint32_t *[]){&other, &entry->input_points, &entry->output_points, &entry->domain,
                                &entry->partitioning, &entry->tessellated_primitive, NULL});
}

static ShaderEntry read_entry(Arena *arena, const ShaderReflection *reflection, MetadataNode node) {
    enum { NAME = 1, SIGNATURES, PROPERTIES = 4 };
    const Metadata *metadata = &reflection->metadata;
    MetadataNode signatures = metadata_at(metadata, node, SIGNATURES),
                 properties = metadata_at(metadata, node, PROPERTIES);
    const char *name = metadata_at(metadata, node, NAME).text;
    bool has_own_kind = reflection->stage == KILN_STAGE_LIBRARY && name && *name;
    ShaderEntry entry = {.name = name ? name : "",
                         .kind = has_own_kind ? (uint32_t)metadata_tagged(metadata, properties, PROPERTY_KIND).number
                                              : shader_kind_of(reflection->stage),
                         .inputs = read_elements(arena, metadata, metadata_at(metadata, signatures, 0)),
                         .outputs = read_elements(arena, metadata, metadata_at(metadata, signatures, 1)),
                         .patch_constants = read_elements(arena, metadata, metadata_at(metadata, signatures, 2))};
    take_properties(metadata, properties, &entry);
    return entry;
}

// The rows of RDAT's resources are in the order of the reflection's.
static bool read_functions(Arena *arena, Bytes data, ShaderReflection *reflection) {
    enum { NAME, RESOURCES = 2, KIND = 4, FEATURES = 7, MORE_FEATURES };
    Bytes strings = runtime_part(data, RUNTIME_STRINGS), lists = runtime_part(data, RUNTIME_LISTS),
          table = runtime_part(data, RUNTIME_FUNCTIONS);
    for (size_t i = 0; i < runtime_word(table, 0); i++) {
        Bytes row = runtime_row(table, i);
        Bytes name = reader_at(strings, runtime_word(row, NAME)).rest;
        if (row.size <= MORE_FEATURES * sizeof(uint32_t) || !name.data || !memchr(name.data, 0, name.size))
            return false;
        ShaderFunction function = {.name = text_copy(arena, name.data),
                                   .kind = runtime_word(row, KIND),
                                   .features = runtime_word(row, FEATURES) | (uint64_t)runtime_word(row, MORE_FEATURES)
                                                                                 << 32};
        size_t list = runtime_word(row, RESOURCES);
        for (uint32_t j = 0; j < runtime_word(lists, list); j++) {
            if (MAX(j, runtime_word(lists, list + 1 + j)) >= reflection->resources.count)
                return false;
            ARRAY_PUSH(arena, function.resources, runtime_word(lists, list + 1 + j));
        }
        ARRAY_PUSH(arena, reflection->functions, function);
    }
    return true;
}

bool read_shader_reflection(Arena *arena, Container container, ShaderReflection *reflection) {
    enum { FIRST_VALIDATOR_WITH_USAGE = 5 };
    ProgramPart program = reflected_program(container);
    *reflection = (ShaderReflection){.stage = program.stage, .model = program.model};
    const Metadata *metadata = &reflection->metadata;
    if (!read_metadata(arena, program.bitcode, &reflection->metadata))
        return false;
    MetadataNode entries = metadata_list(metadata, "dx.entryPoints");
    for (uint32_t i = 0; i < entries.items.count; i++)
        ARRAY_PUSH(arena, reflection->entries, read_entry(arena, reflection, metadata_at(metadata, entries, i)));
    if (!entries.items.count)
        return false;
    MetadataNode validator = metadata_at(metadata, metadata_list(metadata, "dx.valver"), 0);
    reflection->knows_usage = // the version 0.0 stands for the newest
        !metadata_number(metadata, validator, 0) ||
        metadata_number(metadata, validator, 1) >= FIRST_VALIDATOR_WITH_USAGE;
    reflection->has_min_precision = !(reflection->entries.items[0].flags & FLAG_NATIVE_LOW_PRECISION);
    return read_resources(arena, reflection) && read_functions(arena, container_part(container, "RDAT"), reflection);
}
