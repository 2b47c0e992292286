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
    TARGET_OWN, // the user's, whose outputs Kiln does not read
} TargetFamily;

typedef struct Target {
    const char *name;
    TargetFamily family;
    uint32_t vulkan_minor;      // for bare SPIR-V, the Vulkan whose rules GLSL is read by
    uint32_t spirv_version;     // as in a module's header
    const char *environment;    // SPIRV-Tools' name for it
    const char *extension;      // of its outputs
    const char *alias;          // DXC's or glslc's name, where it differs
    const char *command;        // that makes the output of a target of the user's own
    const struct Target *input; // whose output that command takes; NULL if it takes the source
} Target;

typedef ARRAY(const Target *) Targets;

bool target_is_named(const Target *target, const char *name);
// NULL if Kiln has none of this name.
const Target *target_find(const char *name);
Strings target_names(Arena *arena);

Target *target_create_own(Arena *arena, const char *name, const char *extension, const char *command);
// As a setting's value: "NAME .EXTENSION", and then the command if it has an input. NULL if the text is not that.
const Target *target_read_own(Arena *arena, const char *text);
const char *target_spell_own(Arena *arena, const Target *target);

// The one that the source is compiled for, and that the reflection describes.
static inline const Target *first_target(const Target *target) {
    while (target->input)
        target = target->input;
    return target;
}
