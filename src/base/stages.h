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

// Sets of stages, as bits.
enum {
    IN_VERTEX = 1 << KILN_STAGE_VERTEX,
    IN_HULL = 1 << KILN_STAGE_HULL,
    IN_DOMAIN = 1 << KILN_STAGE_DOMAIN,
    IN_GEOMETRY = 1 << KILN_STAGE_GEOMETRY,
    IN_PIXEL = 1 << KILN_STAGE_FRAGMENT,
    IN_TASK = 1 << KILN_STAGE_TASK,
    IN_MESH = 1 << KILN_STAGE_MESH,
    IN_RAY_GENERATION = 1 << KILN_STAGE_RAY_GENERATION,
    IN_INTERSECTION = 1 << KILN_STAGE_INTERSECTION,
    IN_ANY_HIT = 1 << KILN_STAGE_ANY_HIT,
    IN_CLOSEST_HIT = 1 << KILN_STAGE_CLOSEST_HIT,
    IN_MISS = 1 << KILN_STAGE_MISS,
    IN_CALLABLE = 1 << KILN_STAGE_CALLABLE,
    IN_LIBRARY = 1 << KILN_STAGE_LIBRARY,
    IN_GROUPS = 1 << KILN_STAGE_COMPUTE | IN_TASK | IN_MESH,
    IN_GRAPHICS = IN_VERTEX | IN_HULL | IN_DOMAIN | IN_GEOMETRY | IN_PIXEL | IN_MESH,
};

const StageNames *stage_names(KilnStage stage);
// From any of the stage's names, in any letter case; unknown if it is none.
KilnStage stage_from_name(const char *name);
// From "sky.frag", "sky.frag.glsl", "sky_ps.hlsl", "sky_pixel.hlsl" or "SkyPS.hlsl".
KilnStage stage_from_path(const char *path);
// From GLSL's `#pragma shader_stage(vertex)`.
KilnStage stage_from_pragma(Arena *arena, const char *text);
// The same from a preprocessor's output, where only a pragma that counts is left.
KilnStage stage_from_preprocessed(Arena *arena, Bytes text);
KilnLanguage language_from_path(const char *path);
