// The permutations that a plan builds of each shader for each target, by its lists and its `exclude` rules.
#pragma once

#include "project/combinations.h"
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

typedef struct StagePermutations {
    ShaderOptions options; // those that belong to the stage
    Words permutations;    // of these options. Sorted, and empty after errors.
    KilnStage first_stage; // that has the same options
} StagePermutations;

typedef struct PermutationChoice {
    Rules *rules;
    StagePermutations stages[KILN_STAGE_COUNT]; // the unknown stage has the options that belong to all
} PermutationChoice;

PermutationChoice choose_permutations(PermutationChooser *chooser, const Section *shader, const Recipe *recipe);
// After the last choice: warns of the rules and the lines that had no effect on any.
void check_permutation_choices(const PermutationChooser *chooser, Strings shaders);
