#include "container/signature.h"

uint32_t system_value_number(SemanticKind kind, Domain domain) {
    static const uint8_t numbers[SV_UNKNOWN] = {[SV_POSITION] = 1,
                                                [SV_CLIP_DISTANCE] = 2,
                                                [SV_CULL_DISTANCE] = 3,
                                                [SV_LAYER] = 4,
                                                [SV_VIEWPORT] = 5,
                                                [SV_VERTEX_ID] = 6,
                                                [SV_PRIMITIVE_ID] = 7,
                                                [SV_INSTANCE_ID] = 8,
                                                [SV_IS_FRONT_FACE] = 9,
                                                [SV_SAMPLE_INDEX] = 10,
                                                [SV_BARYCENTRICS] = 23,
                                                [SV_SHADING_RATE] = 24,
                                                [SV_CULL_PRIMITIVE] = 25,
                                                [SV_TARGET] = 64,
                                                [SV_DEPTH] = 65,
                                                [SV_COVERAGE] = 66,
                                                [SV_DEPTH_GREATER_EQUAL] = 67,
                                                [SV_DEPTH_LESS_EQUAL] = 68,
                                                [SV_STENCIL_REFERENCE] = 69};
    enum { QUAD_EDGE = 11, TRIANGLE_EDGE = 13, LINE_DETAIL = 15 };
    if (!domain || (kind != SV_EDGE_FACTOR && kind != SV_INSIDE_FACTOR))
        return kind < SV_UNKNOWN ? numbers[kind] : 0;
    if (domain == DOMAIN_ISOLINE)
        return LINE_DETAIL;
    return (domain == DOMAIN_QUAD ? QUAD_EDGE : TRIANGLE_EDGE) + (kind == SV_INSIDE_FACTOR);
}
