// Targets of the user's own: a [target NAME] whose name is none of Kiln's.
#pragma once

#include "project/manifest.h"

// Once the whole manifest is read. It also checks every name in `targets`. Returns false after errors.
bool define_own_targets(Arena *arena, Manifest *manifest, Diagnostics *diagnostics);

// One of Kiln's or of the manifest's. NULL if there is none.
const Target *manifest_target(const Manifest *manifest, const char *name);

// Puts the commands of the target, and of those whose output it takes, into the settings of its jobs.
Settings with_target_commands(Arena *arena, Settings settings, const Target *target);
// The setting that names the target which the source is compiled for.
Setting target_setting(Arena *arena, const Target *target);
