// The names of stages and languages, and what a file's name says about them.
#pragma once

#include "base/text.h"

#include <kiln/options.h>
#include <kiln/stage.h>

typedef struct StageNames {
    const char *name;      // "fragment"
    const char *extension; // "frag"
    const char *profile;   // "ps"
    const char *aliases[2];
} StageNames;

const StageNames *stage_names(KilnStage stage);
// From any of the stage's names, in any letter case; unknown if it is none.
KilnStage stage_from_name(const char *name);
// From "sky.frag", "sky.frag.glsl", "sky_ps.hlsl", "sky_pixel.hlsl" or "SkyPS.hlsl".
KilnStage stage_from_path(const char *path);
KilnLanguage language_from_path(const char *path);
