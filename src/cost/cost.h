// What jobs cost on a GPU, in the figures of a Vulkan driver.
#pragma once

#include "cost/figures.h"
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
} Costs;

// Measures these jobs of the plan, which must be built. Returns NULL, or why no driver can be used.
const char *cost_measure(const Workspace *workspace, Words jobs, CostOptions options, Costs *costs);
