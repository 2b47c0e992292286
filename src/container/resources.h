// The resources that a container's shader declares.
#pragma once

#include "container/container.h"
#include "container/metadata_reader.h"
#include "ir/direct3d/resources.h"

// The tags among a resource's metadata, and in the annotation of a struct's member.
enum {
    RESOURCE_TAG_ELEMENT,
    RESOURCE_TAG_STRIDE,
    RESOURCE_TAG_FEEDBACK,
    RESOURCE_TAG_WIDE_ATOMICS,
    RESOURCE_TAG_REORDER_COHERENT
};
enum {
    MEMBER_TAG_MATRIX = 2,
    MEMBER_TAG_OFFSET,
    MEMBER_TAG_NAME = 6,
    MEMBER_TAG_ELEMENT,
    MEMBER_TAG_USED = 9,
    MEMBER_TAG_BIT_FIELDS = 11,
    MEMBER_TAG_WIDTH,
    MEMBER_TAG_LANES
};
enum { ORIENTATION_ROWS = 1, ORIENTATION_COLUMNS };

static inline ElementType element_of_node(MetadataNode node) {
    return node.number <= ELEMENT_UNORM64 ? (ElementType)node.number : ELEMENT_NONE;
}

// A range of registers.
typedef struct ShaderBinding {
    const char *name;    // NULL once reflection is stripped
    char register_class; // 'b', 't', 's' or 'u'
    // `last` is UINT32_MAX for an unbounded array; `space` and `first` are, if left to the linker.
    uint32_t space, first, last;
    uint32_t count; // 0 for an unbounded array
    ResourceKind kind;
    bool has_counter;
    MetadataNode node; // empty if it comes from PSV0
} ShaderBinding;

typedef ARRAY(ShaderBinding) ShaderBindings;

// A range's type in PSV0. Each class of views has a typed, a raw and a structured one, in that order.
typedef enum BindingType {
    BINDING_TYPE_SAMPLER = 1,
    BINDING_TYPE_CBV,
    BINDING_TYPE_SRV,
    BINDING_TYPE_UAV = 6,
    BINDING_TYPE_UAV_WITH_COUNTER = 9,
} BindingType;

// Reads the bindings from PSV0, which is quick. PSV0 has no names, and tells only raw and structured buffers from other
// kinds.
// False if it is damaged or missing.
bool read_pipeline_bindings(Arena *arena, Container container, ShaderBindings *bindings);
// Reads the reflection part's metadata if there is one, since the code's own has no names. False if it is damaged or
// missing.
bool read_container_metadata(Arena *arena, Container container, Metadata *metadata);
ShaderBindings shader_bindings(Arena *arena, const Metadata *metadata);

// Whether the root signature is sound, and gives the container's shader all that it uses. Returns NULL, or a message.
const char *root_signature_check(Arena *arena, Bytes compiled, Container shader);
