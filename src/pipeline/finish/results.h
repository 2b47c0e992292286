// The outputs of fresh jobs, read back. Each distinct content is read once, and must be what the state says it is.
#pragma once

#include "bundle/writer.h"
#include "interface/reflected_job.h"
#include "pipeline/state/workspace.h"

// Failures go to the workspace's diagnostics.
typedef struct Results {
    Workspace *workspace;
    Map modules, reflections; // by hash
    bool has_lost_output;     // one that was read back is not what the state says
} Results;

Results results_create(Workspace *workspace);

Hash module_hash(const Workspace *workspace, uint32_t job);
Hash reflection_hash(const Workspace *workspace, uint32_t job);

// Its `reflection` is NULL on failure. Jobs with equal reflections get one pointer. Its `files` are left empty.
ReflectedJob results_reflect(Results *results, uint32_t job);
Strings results_files(const Results *results, uint32_t job);
// NULL on failure.
const Content *results_output(Results *results, uint32_t job);
// The same without keeping it. `data` is NULL on failure.
Bytes results_read_output(Results *results, Arena *arena, uint32_t job);
// Returns false on failure.
bool results_pack_items(Results *results, Words jobs, PackItems *items);
