// A manifest and the profile that was chosen. Paths are relative to the working folder, which is the manifest's.
#pragma once

#include "project/glob.h"
#include "project/output_forms.h"
#include "project/permutations.h"

typedef ARRAY(const Section *) Sections;

// What the command line chooses over the manifest. Each may be NULL.
typedef struct Overrides {
    const char *profile;
    const char *output; // the folder, in place of every `output` key
    const char *text;   // of the manifest, as an editor has it
} Overrides;

typedef struct Project {
    Manifest manifest;
    PlanInput manifest_input;
    const char *profile;
    Sections shared; // what applies to every shader, weakest first
    Sections target_sections;
    const char *output; // the folder
    const char *built_in_output;
    bool is_output_overridden;
    Strings launcher; // its words; empty for none
    uint32_t launcher_jobs, launcher_timeout;
} Project;

// Returns false after errors.
bool project_load(Arena *arena, Overrides overrides, Project *project, Diagnostics *diagnostics);

// The names, each once.
Strings project_profiles(Arena *arena, const Project *project);
// For asking where another profile puts what.
Project project_with_profile(Arena *arena, const Project *project, const char *profile);

// NULL for a key that is not set.
typedef struct OutputForms {
    const ManifestEntry *entries[FORM_COUNT];
} OutputForms;

bool has_output_forms(const OutputForms *forms);
const char *output_form_value(const OutputForms *forms, OutputForm form, const char *usual);

// What becomes of jobs once they are compiled.
typedef struct Shipping {
    Strings bundles;
    bool has_header;
    CheckStages check_stages;
    OutputForms forms;
    EntryList budgets; // weakest first
} Shipping;

// All that the sections which apply to one shader and one target add up to.
typedef struct Recipe {
    const Target *target;
    const char *output;
    EntryList settings; // of the kind ENTRY_SETTINGS
    EntryList entry_points, exclusions;
    ShaderOptions options;
    const ManifestEntry *permutation_list; // NULL for every combination
    Shipping shipping;
} Recipe;

// A target with an `input` comes after that input.
Targets project_targets(Arena *arena, const Project *project, const Section *shader);
Recipe project_recipe(Arena *arena, const Project *project, const Section *shader, const Target *target);
// Every option and value that some profile or target gives, and then those that the shader has under any of them.
ShaderOptions project_options_declared(Arena *arena, const Project *project);
ShaderOptions shader_options_declared(Arena *arena, ShaderOptions of_project, const Section *shader);
// Those that hold for every language, and those for this one.
Settings recipe_settings(Arena *arena, const Recipe *recipe, KilnLanguage language);
