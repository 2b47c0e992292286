// Where values lie in buffers.
#pragma once

#include "hlsl/ast.h"

typedef struct Extent {
    uint32_t size, alignment;
    uint32_t stride;        // of an array's elements
    uint32_t matrix_stride; // of a matrix, or of the matrices in an array
} Extent;

// `row_major` is HLSL's sense, for a matrix or an array of them.
Extent layout_of(Type *type, Layout layout, bool row_major);

// Places a struct's members one after another.
typedef struct MemberCursor {
    Layout layout;
    uint32_t offset; // of the member that was placed last
    uint32_t end, alignment;
    uint32_t next; // where the search for a free place starts
    Extent extent; // of the member that was placed last
    const Record *record;
    bool is_min_precision_row;
} MemberCursor;

MemberCursor start_members(const Type *type, Layout layout);
void place_member(MemberCursor *cursor, const Field *field);
// Whether the source gives the offset, with packoffset, register or vk::offset.
bool has_explicit_offset(const Field *field);

static inline bool is_row_major(const Field *field) {
    return field->declared.modifiers & MODIFIER_ROW_MAJOR;
}
