// What the report says of each job. Work and bytes that jobs share are split evenly, so any sum counts them once.
#pragma once

#include "cost/figures.h"
#include "pipeline/state/workspace.h"

typedef struct JobFacts {
    uint32_t module; // equal modules have one number
    uint32_t result; // the same, for the module together with its reflection
    uint64_t size;
    uint64_t nanoseconds, stored_size; // its shares of the build's time and of the bundles
    const Cost *cost;                  // NULL with no driver
} JobFacts;

typedef struct BundleFacts {
    const char *path; // NULL for the one that `kiln pack` would write
    uint32_t job_count;
    uint64_t size, module_size, reflection_size; // the rest is its index
} BundleFacts;

typedef struct ProjectFacts {
    Workspace *workspace;
    JobFacts *jobs; // for each of the plan's
    Map compiles;   // by their ids
    ARRAY(BundleFacts) bundles;
    const char *bundle_mistake; // why the jobs cannot be packed
} ProjectFacts;

// For a workspace whose jobs are all built. Leaves out the costs. Returns false after errors.
bool gather_facts(Workspace *workspace, Words all_jobs, ProjectFacts *facts);

// What a build would no longer do without these jobs: their own work, and the compiles that no other job needs.
uint64_t time_spared(const ProjectFacts *facts, Words jobs);
