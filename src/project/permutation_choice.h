// The permutations that a plan builds of each shader for each target, by its lists and its `exclude` rules.
#pragma once

#include "project/permutation_list.h"
#include "project/project.h"

typedef struct PermutationChooser {
    const Project *project;
    PermutationLists lists;
    ShaderOptions declared; // by the sections that shaders share
    Map rules;              // the address of an `exclude` entry to whether it may have excluded anything
} PermutationChooser;

PermutationChooser permutation_chooser(Arena *arena, const Project *project, PlanInputs *inputs,
                                       Diagnostics *diagnostics);
// Sorted. Empty after errors.
Words choose_permutations(PermutationChooser *chooser, const Section *shader, const Recipe *recipe);
// After the last choice: warns of the rules and the lines that had no effect on any.
void check_permutation_choices(const PermutationChooser *chooser, Strings shaders);
