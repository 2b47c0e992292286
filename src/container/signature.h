// A signature as a Direct3D container holds it, in its parts ISG1, OSG1 and PSG1: a header, the rows, their names.
#pragma once

#include <stdint.h>

typedef struct SignatureHeader {
    uint32_t row_count, first_row; // first_row is an offset into the part
} SignatureHeader;

typedef struct SignatureRow {
    uint32_t stream, name, index; // the name is an offset into the part
    uint32_t system_value, scalar;
    uint32_t row;        // UINT32_MAX if it has none
    uint8_t mask, usage; // usage: an input's columns that are read, or an output's that are never written
    uint16_t padding;
    uint32_t min_precision;
} SignatureRow;

// With the metadata's numbers.
typedef enum SemanticKind {
    SV_NONE,
    SV_VERTEX_ID,
    SV_INSTANCE_ID,
    SV_POSITION,
    SV_LAYER,
    SV_VIEWPORT,
    SV_CLIP_DISTANCE,
    SV_CULL_DISTANCE,
    SV_CONTROL_POINT_ID,
    SV_DOMAIN_LOCATION,
    SV_PRIMITIVE_ID,
    SV_GEOMETRY_INSTANCE_ID,
    SV_SAMPLE_INDEX,
    SV_IS_FRONT_FACE,
    SV_COVERAGE,
    SV_INNER_COVERAGE,
    SV_TARGET,
    SV_DEPTH,
    SV_DEPTH_LESS_EQUAL,
    SV_DEPTH_GREATER_EQUAL,
    SV_STENCIL_REFERENCE,
    SV_DISPATCH_THREAD_ID,
    SV_GROUP_ID,
    SV_GROUP_INDEX,
    SV_GROUP_THREAD_ID,
    SV_EDGE_FACTOR,
    SV_INSIDE_FACTOR,
    SV_VIEW_ID,
    SV_BARYCENTRICS,
    SV_SHADING_RATE,
    SV_CULL_PRIMITIVE,
    SV_START_VERTEX,
    SV_START_INSTANCE,
    SV_UNKNOWN,
} SemanticKind;

typedef enum Domain { DOMAIN_UNDEFINED, DOMAIN_ISOLINE, DOMAIN_TRIANGLE, DOMAIN_QUAD } Domain;

enum { SYSTEM_VALUE_LINE_DENSITY = 16 };

// A row's `system_value`, which is a D3D_NAME. Only a tessellation factor needs the domain.
uint32_t system_value_number(SemanticKind kind, Domain domain);
