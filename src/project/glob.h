// Finds source files by pattern.
#pragma once

#include "base/array.h"
#include "base/stamp.h"

// The folder, within an output folder, that holds Kiln's own files.
#define STATE_FOLDER ".kiln"

// A file or folder that a plan was made from, as it was before it was read.
typedef struct PlanInput {
    const char *path;
    Stamp stamp;
} PlanInput;

typedef ARRAY(PlanInput) PlanInputs;

void plan_inputs_add(Arena *arena, PlanInputs *inputs, const char *path);

// Every text that choosing one item of each {a,b} list gives. Returns false if there would be more than a million.
bool expand_braces(Arena *arena, const char *text, Strings *expansions);

bool has_wildcards(const char *pattern);
// The folder that all of a pattern's matches are in.
const char *glob_base(Arena *arena, const char *pattern);

// `*`, `?` and `[...]` match within a name, and `**` any number of folders. Wildcards pass over hidden names and Kiln's
// output folders. Matches come sorted within each folder; the folders looked in are added to `inputs`.
Strings glob_files(Arena *arena, const char *pattern, PlanInputs *inputs);
