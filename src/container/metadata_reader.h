// Reads the named metadata and the types of DXIL's bitcode, and skips the rest.
#pragma once

#include "base/map.h"
#include "container/type_table.h"

// A string, a value or a list. Anything else is empty.
typedef struct MetadataNode {
    const char *text;
    uint64_t number; // of an integer
    uint32_t type;   // of a value
    Words items;     // each an index into the nodes plus one, or 0
} MetadataNode;

typedef struct Metadata {
    ARRAY(MetadataNode) nodes;
    Map lists; // from a name to its MetadataNode
    TypeTable types;
} Metadata;

// False if the bitcode is damaged.
bool read_metadata(Arena *arena, Bytes bitcode, Metadata *metadata);
// What is not there is an empty node.
MetadataNode metadata_list(const Metadata *metadata, const char *name);
MetadataNode metadata_at(const Metadata *metadata, MetadataNode list, uint32_t index);
// In a list of pairs, the node that follows this tag.
MetadataNode metadata_tagged(const Metadata *metadata, MetadataNode pairs, uint32_t tag);

static inline uint32_t metadata_number(const Metadata *metadata, MetadataNode list, uint32_t index) {
    return (uint32_t)metadata_at(metadata, list, index).number;
}
