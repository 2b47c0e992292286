// The edges of build.ninja with their files, as Ninja names them: from the output folder, or by absolute paths.
// Ninja's files cannot hold a path with a tab or a line break, so such a file is left out. Kiln's check still sees it.
#pragma once

#include "pipeline/ninja/edges.h"

// By their paths from the output folder. rules/kiln.ninja names the first two as well.
#define NINJA_DYNDEP_FILE STATE_FOLDER "/check.dd"
#define NINJA_DEPFILE STATE_FOLDER "/edge.d"
#define NINJA_PROCESS_FILE STATE_FOLDER "/ninja-process" // the id of the Ninja that last ran the check
#define NINJA_BUILD_LOG STATE_FOLDER "/.ninja_log"
#define NINJA_DEPS_LOG STATE_FOLDER "/.ninja_deps"

// Each path is NULL if it is left out.
typedef struct NinjaJob {
    const char *source, *module, *reflection, *pdb;
    Strings lists;           // see JobGroup
    Words includes;          // indices into NinjaGraph.includes
    const Words *input_jobs; // those of its source for the nearest target that is built among its `input`s, or NULL
} NinjaJob;

typedef struct NinjaGraph {
    Arena *arena;
    const Workspace *workspace;
    NinjaEdges edges;
    const char *manifest;
    NinjaJob *jobs;         // one for each of the plan's
    const char **artifacts; // one for each of the workspace's; NULL if it is left out
    Strings includes;       // what the jobs have read besides their sources, each once
} NinjaGraph;

NinjaGraph ninja_graph_create(Arena *arena, const Workspace *workspace, const Finishing *finishing);

bool ninja_can_name(const char *path);
// An empty output of the edge, which exists while the edge has nothing to do.
const char *edge_marker(const NinjaGraph *graph, const NinjaEdge *edge);
// The marker comes last.
Strings edge_outputs(const NinjaGraph *graph, const NinjaEdge *edge);
Strings edge_includes(const NinjaGraph *graph, const NinjaEdge *edge);
