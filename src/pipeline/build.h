// One run of the stale jobs of a planned workspace.
#pragma once

#include "base/spare_cores.h"
#include "pipeline/resources.h"
#include "pipeline/shards.h"
#include "pipeline/trace.h"
#include "pipeline/workspace.h"

#define EVERY_BATCH UINT32_MAX

typedef struct BuildRequest {
    Strings shaders; // empty for all
    // EVERY_BATCH, unless the build is an edge of Ninja.
    uint32_t batch;
    Shard shard;
    Resources resources;
    SpareCores *spare_cores; // NULL if every core is Kiln's
    Trace *trace;            // may be NULL
    const char *shown_folder;
    bool explain, statistics;
    uint64_t started_at; // by uv_hrtime
} BuildRequest;

typedef struct BuildResult {
    bool succeeded, had_nothing_to_do;
    int signal_number; // if one interrupted it
} BuildResult;

// Prints what came of the jobs. Troubles of its own go to the workspace's diagnostics.
BuildResult build_run(Workspace *workspace, const BuildRequest *request);
