// The jobs that a project asks for.
#pragma once

#include "base/hash.h"
#include "project/project.h"

// What the jobs of one shader, target and language have in common.
typedef struct JobGroup {
    const char *shader;
    const Target *target;
    KilnLanguage language;
    Settings settings;
    Hash settings_hash;
    ShaderOptions options;
    Shipping shipping;
    const char *output_folder;
    bool is_imported; // from one line of a ShaderMake file
} JobGroup;

typedef struct Job {
    const JobGroup *group;
    const char *source;
    const char *entry;
    const char *output; // no two jobs share one
    KilnStage stage;    // unknown only for a module, which has its own
    bool states_stage;  // the stage was given, and does not follow from the source
    uint32_t permutation;
    const char *name;           // the source's, within its shader
    const char *shipped_source; // as bundles and games know it, which is never an absolute path
} Job;

typedef struct Plan {
    ARRAY(Job) jobs; // those of one source in one shader are side by side
    Strings shaders;
    PlanInputs inputs; // while these have not changed, the plan holds
} Plan;

// Remembers, from one plan to the next, the GLSL sources that have no `#pragma shader_stage`, which saves reading them.
typedef struct PragmaMemory {
    void *context;
    bool (*lacks_pragma)(void *context, const char *source);
    void (*note_lack)(void *context, const char *source, Hash content);
} PragmaMemory;

// `memory` may be NULL. Returns false after errors.
bool plan_make(Arena *arena, const Project *project, const PragmaMemory *memory, Plan *plan, Diagnostics *diagnostics);

// The end of the run of jobs, from `first` on, that have one shader, target and source.
uint32_t plan_run_end(const Plan *plan, uint32_t first);
// Whether the job belongs to one of the shaders. No shaders means all.
bool job_is_among(const Job *job, Strings shaders);

const char *reflection_path(Arena *arena, const char *output);

// "" if the job has no such option.
const char *job_option_value(const Job *job, const char *name);
// Everything that `kiln compile` must be told to do this job.
Settings job_settings(Arena *arena, const Job *job);
// Stands for the source's path and the settings.
Hash job_hash(Arena *scratch, const Job *job);
// "shaders/sky.hlsl (fragment ps_main, FOG=1)"
const char *job_label(Arena *arena, const Job *job);
// The shell command that repeats the job from the manifest's folder.
const char *job_command(Arena *arena, const Job *job);
