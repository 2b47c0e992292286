// The members of buffers, from the bitcode's types and their annotations.
#pragma once

#include "container/shader_reflection.h"

typedef struct StoredExtent {
    uint32_t size, alignment;
} StoredExtent;

typedef struct MemberReader {
    Arena *arena;
    const Metadata *metadata;
    bool has_min_precision;
    MetadataNode *annotations; // for each type
    StoredExtent *extents;     // for each type, in a structured buffer
    uint32_t members_left;     // a limit, since a few types can nest to any number
    bool failed;
} MemberReader;

MemberReader member_reader_create(Arena *arena, const Metadata *metadata, bool has_min_precision);
uint32_t stored_size_of(const MemberReader *reader, uint32_t type);
// Those of a struct, in a constant buffer's layout or else in a structured buffer's.
ShaderMembers read_members(MemberReader *reader, uint32_t type, bool is_constant);
