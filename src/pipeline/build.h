// Runs the engine once, over the stale jobs of a planned workspace.
#pragma once

#include "pipeline/schedule/engine.h"

typedef struct BuildOptions {
    BuildResources resources;
    Trace *trace;             // may be NULL
    const char *shown_folder; // the manifest's, as messages name it
    bool explain, statistics, summary, prints_json;
    uint64_t started_at; // by uv_hrtime, for the summary
    // Those that another process is about to build. A worker that has glslang's tables puts them in the cache.
    Words later_jobs;
} BuildOptions;

typedef struct BuildResult {
    bool succeeded, had_nothing_to_do;
    bool has_lost_server; // the shared cache failed for good
    int signal_number;    // if one interrupted it
    JobCounts counts;
} BuildResult;

// Runs those of `jobs` that are due, and prints what came of them. Its own errors go to the workspace's diagnostics.
BuildResult build_jobs(Workspace *workspace, Words jobs, const BuildOptions *options);
