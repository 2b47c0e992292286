// How a plan's work is divided among the edges of build.ninja.
#pragma once

#include "pipeline/finish/finish.h"

typedef enum EdgeKind {
    EDGE_COMPILE,      // a range of the plan's jobs
    EDGE_ARTIFACTS,    // a range of its headers and bundles
    EDGE_CHECK_STAGES, // the checks between jobs
} EdgeKind;

typedef struct NinjaEdge {
    EdgeKind kind;
    uint32_t first, end;
    uint32_t source_count; // of EDGE_COMPILE
    uint32_t id;           // a hash of its outputs' paths, by which its command names it
} NinjaEdge;

typedef ARRAY(NinjaEdge) NinjaEdges;

// In the order of EdgeKind.
NinjaEdges plan_edges(Arena *arena, const Workspace *workspace, const Finishing *finishing);
// One flag for each edge: whether it has work to do.
const bool *find_due_edges(Arena *arena, NinjaEdges edges, const Workspace *workspace, const Finishing *finishing);

// The due jobs of other edges that have so few that glslang's tables would be most of their time.
Words jobs_to_compile_ahead(Arena *arena, NinjaEdges edges, const NinjaEdge *running, const Workspace *workspace);
