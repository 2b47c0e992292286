#include "container/resources.h"

enum { FIELD_NAME = 2, FIELD_SPACE, FIELD_FIRST, FIELD_COUNT, FIELD_KIND, FIELD_HAS_COUNTER = 8 };

bool read_pipeline_bindings(Arena *arena, Container container, ShaderBindings *bindings) {
    static const char classes[] = "?sbtttuuuu"; // by BindingType
    Bytes part = container_part(container, "PSV0");
    RecordReader reader = reader_at(part, 0);
    size_t offset = sizeof(uint32_t) + take_number(&reader);
    reader = reader_at(part, offset);
    uint32_t count = take_count(&reader), record_size = count ? take_number(&reader) : 0;
    *bindings = (ShaderBindings){0};
    for (size_t i = 0; i < count && !reader.failed; i++) {
        reader = reader_at(part, offset + 2 * sizeof(uint32_t) + i * record_size);
        uint32_t type = take_number(&reader);
        if (!type || type > BINDING_TYPE_UAV_WITH_COUNTER)
            return false;
        bool is_address = type > BINDING_TYPE_SRV && type != BINDING_TYPE_UAV;
        ShaderBinding binding = {.register_class = classes[type],
                                 .kind = is_address ? KIND_RAW_BUFFER : KIND_NONE,
                                 .has_counter = type == BINDING_TYPE_UAV_WITH_COUNTER};
        binding.space = take_number(&reader);
        binding.first = take_number(&reader);
        binding.last = take_number(&reader);
        ARRAY_PUSH(arena, *bindings, binding);
    }
    return !reader.failed;
}

bool read_container_metadata(Arena *arena, Container container, Metadata *metadata) {
    return read_metadata(arena, reflected_program(container).bitcode, metadata);
}

static ShaderBinding binding_of(const Metadata *metadata, MetadataNode node, char register_class) {
    const char *name = metadata_at(metadata, node, FIELD_NAME).text;
    uint32_t first = (uint32_t)metadata_at(metadata, node, FIELD_FIRST).number;
    uint32_t count = (uint32_t)metadata_at(metadata, node, FIELD_COUNT).number;
    return (ShaderBinding){.name = name && *name ? name : NULL,
                           .register_class = register_class,
                           .space = (uint32_t)metadata_at(metadata, node, FIELD_SPACE).number,
                           .first = first,
                           .last = count == UINT32_MAX ? count : first + count - 1,
                           .count = count == UINT32_MAX ? 0 : count,
                           .kind = register_class == 'b'   ? KIND_CONSTANT_BUFFER
                                   : register_class == 's' ? KIND_SAMPLER
                                                           : (uint32_t)metadata_at(metadata, node, FIELD_KIND).number,
                           .has_counter =
                               register_class == 'u' && metadata_at(metadata, node, FIELD_HAS_COUNTER).number,
                           .node = node};
}

ShaderBindings shader_bindings(Arena *arena, const Metadata *metadata) {
    static const char classes[] = REGISTER_LETTERS;
    MetadataNode lists = metadata_at(metadata, metadata_list(metadata, "dx.resources"), 0);
    ShaderBindings bindings = {0};
    for (uint32_t i = 0; classes[i]; i++) {
        MetadataNode list = metadata_at(metadata, lists, i);
        for (uint32_t j = 0; j < list.items.count; j++)
            ARRAY_PUSH(arena, bindings, binding_of(metadata, metadata_at(metadata, list, j), classes[i]));
    }
    return bindings;
}
