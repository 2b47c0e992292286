#include "container/resources.h"

enum { FIELD_NAME = 2, FIELD_SPACE, FIELD_FIRST, FIELD_COUNT, FIELD_KIND, FIELD_HAS_COUNTER = 8 };

bool read_container_metadata(Arena *arena, Container container, Metadata *metadata) {
    Bytes reflection = container_part(container, "STAT");
    Bytes bitcode = read_program_part(reflection.data ? reflection : container_part(container, "DXIL")).bitcode;
    return read_metadata(arena, bitcode, metadata);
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
                               register_class == 'u' && metadata_at(metadata, node, FIELD_HAS_COUNTER).number};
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
