// The check of a shader against a GPU's limits. A driver makes none: it may crash, or give figures for what cannot run.
#pragma once

#include "cost/vulkan/descriptors.h"

// NULL, or which limit the shader is beyond.
const char *exceeded_limit(Arena *arena, const Gpu *gpu, const Reflection *reflection, const EntryPoint *entry,
                           const DescriptorPlan *plan);
