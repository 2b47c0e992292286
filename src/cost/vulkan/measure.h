// Has the driver compile one entry point in a pipeline of its own, and asks what it made.
#pragma once

#include "cost/figures.h"
#include "cost/vulkan/driver.h"

typedef struct Measuring {
    Bytes binary;
    const char *entry; // needed only if the module has several, as is the stage
    KilnStage stage;
    bool wants_disassembly;
    Buffer disassembly;          // stays empty if the driver gives none
    uint64_t driver_nanoseconds; // in the calls that compile
} Measuring;

Cost measure_module(Arena *arena, VulkanDriver *driver, Measuring *measuring);
