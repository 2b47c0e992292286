// What jobs cost on a GPU, in the figures of a Vulkan driver.
#pragma once

#include "cost/worker.h"
#include "pipeline/schedule/resources.h"
#include "pipeline/state/workspace.h"

typedef struct CostOptions {
    const char *gpu; // an AMD family, or part of a device's name; NULL for the machine's own
    BuildResources resources;
} CostOptions;

typedef struct Costs {
    const char *device, *driver; // "AMD Radeon RX 6800" and "radv Mesa 22.3.6"
    const Cost **jobs;           // for each job of the plan; NULL if it was not asked for. Equal modules share one.
    uint32_t module_count, compiled_count; // the distinct modules, and those of them that were not in the cache
    uint64_t driver_nanoseconds;           // that it took to compile those, on all cores together
} Costs;

// Measures these jobs of the plan, which must be built. Returns NULL, or why no driver can be used.
const char *cost_measure(const Workspace *workspace, Words jobs, CostOptions options, Costs *costs);
// The same for the driver's code of one job.
const char *cost_disassemble(const Workspace *workspace, uint32_t job, CostOptions options, const char **text);

typedef struct GpuList {
    Strings devices, families;
    const char *family_driver; // NULL if there are none
    const char *error;         // why the machine has no device, or NULL
} GpuList;

// Tries each name that `CostOptions.gpu` may have.
GpuList cost_list_gpus(Arena *arena, BuildResources resources);

// NULL, or why no driver can compile what the job gives.
const char *why_not_measurable(Arena *arena, const Job *job);
// About a job whose module has this hash.
CostQuestion cost_question(const Job *job, Hash module, CostOptions options);
// Asks a worker which GPU and driver the options lead to. Returns NULL, or why there is none.
const char *cost_find_gpu(Arena *arena, CostOptions options, CostAnswer *about);
