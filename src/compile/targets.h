// What a job can be compiled for.
#pragma once

#include "base/array.h"

typedef enum TargetFamily {
    TARGET_VULKAN,
    TARGET_SPIRV, // with no client's rules
    TARGET_OPENGL,
    TARGET_LLVM, // as text
    TARGET_DXIL,
    TARGET_MSL,
    TARGET_ESSL,
} TargetFamily;

typedef struct Target {
    const char *name;
    TargetFamily family;
    uint32_t vulkan_minor;   // for bare SPIR-V, the Vulkan whose rules GLSL is read by
    uint32_t spirv_version;  // as in a module's header
    const char *environment; // SPIRV-Tools' name for it
    const char *extension;   // of its outputs
    const char *alias;       // DXC's or glslc's name, where it differs
} Target;

// NULL if there is none of this name.
const Target *target_find(const char *name);
Strings target_names(Arena *arena);
