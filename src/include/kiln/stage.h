// The pipeline stages that a shader can be compiled for.
#ifndef KILN_STAGE_H
#define KILN_STAGE_H

typedef enum KilnStage {
    KILN_STAGE_UNKNOWN, // taken from the file's name or its text
    KILN_STAGE_VERTEX,
    KILN_STAGE_HULL,   // tessellation control
    KILN_STAGE_DOMAIN, // tessellation evaluation
    KILN_STAGE_GEOMETRY,
    KILN_STAGE_FRAGMENT,
    KILN_STAGE_COMPUTE,
    KILN_STAGE_TASK, // amplification
    KILN_STAGE_MESH,
    KILN_STAGE_RAY_GENERATION,
    KILN_STAGE_INTERSECTION,
    KILN_STAGE_ANY_HIT,
    KILN_STAGE_CLOSEST_HIT,
    KILN_STAGE_MISS,
    KILN_STAGE_CALLABLE,
    KILN_STAGE_LIBRARY, // every HLSL function that has a [shader("...")] attribute
    KILN_STAGE_COUNT
} KilnStage;

#endif
