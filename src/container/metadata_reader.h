// Reads the named metadata of DXIL's bitcode, and skips the rest. It needs no LLVM, which refuses that bitcode.
#pragma once

#include "base/array.h"
#include "base/map.h"

// A string, an integer or a list. Anything else is empty.
typedef struct MetadataNode {
    const char *text;
    uint64_t number;
    Words items; // each an index into the nodes plus one, or 0
} MetadataNode;

typedef struct Metadata {
    ARRAY(MetadataNode) nodes;
    Map lists; // from a name to its MetadataNode
} Metadata;

// False if the bitcode is damaged.
bool read_metadata(Arena *arena, Bytes bitcode, Metadata *metadata);
// What is not there is an empty node.
MetadataNode metadata_list(const Metadata *metadata, const char *name);
MetadataNode metadata_at(const Metadata *metadata, MetadataNode list, uint32_t index);
