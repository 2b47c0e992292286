// A file that names the permutations to build: "[shader]" lines, and "OPTION=VALUE ..." lines below them.
#pragma once

#include "project/glob.h"
#include "project/permutations.h"

// Reads each file once, and adds it to `inputs`.
typedef struct PermutationLists {
    Arena *arena;
    PlanInputs *inputs;
    Diagnostics *diagnostics;
    Map files;
} PermutationLists;

static inline PermutationLists permutation_lists_create(Arena *arena, PlanInputs *inputs, Diagnostics *diagnostics) {
    return (PermutationLists){.arena = arena, .inputs = inputs, .diagnostics = diagnostics};
}

// The permutations that the files of `entry` name for the shader, sorted; the default one if they name none. A list
// may come from any target or profile, so what only `declared` has stands for the default. Options that neither has
// are a mistake unless `has_other_options`.
Words listed_permutations(PermutationLists *lists, const ManifestEntry *entry, const char *shader,
                          ShaderOptions options, ShaderOptions declared, bool has_other_options);
// Warns of the lines that stand under a name which is none of the shaders.
void check_listed_shaders(const PermutationLists *lists, Strings shaders);
