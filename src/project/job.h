// One source, stage, entry point, set of option values and target.
#pragma once

#include "base/hash.h"
#include "project/exclusions.h"
#include "project/project.h"

// What the jobs of one shader, target and language have in common, where their stages have the same options.
typedef struct JobGroup {
    const char *shader;
    const Target *target;
    KilnLanguage language;
    Settings settings;
    Hash settings_hash;
    ShaderOptions options;
    Rules *rules;
    Shipping shipping;
    const char *output_folder;
    Strings lists;    // the files beside the manifest that say which jobs there are: of permutations, or ShaderMake's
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
    uint32_t options_at;        // where the options' values start in the next
    const char *usual_output;   // what `output` would be with no template
    const char *const *names;   // what its templates give, for each OutputForm up to FORM_SYMBOL; NULL if it has none
    const char *name;           // the source's, within its shader
    const char *shipped_source; // as bundles and games know it, which is never an absolute path
} Job;

typedef ARRAY(Job) JobList;

// Whether the job belongs to one of the shaders. No shaders means all.
bool job_is_among(const Job *job, Strings shaders);

#define REFLECTION_EXTENSION ".json"

// What a job itself writes.
typedef struct JobFiles {
    const char *module;
    const char *reflection; // NULL if it is beside the module
    const char *pdb;        // NULL for none
} JobFiles;

JobFiles job_files(const Job *job);
const char *reflection_of(Arena *arena, JobFiles files);
// A path from the manifest, or the symbol. NULL if the job has no such template.
const char *job_name(const Job *job, OutputForm form);
// What ShaderMake's loader finds the job by: "FOG=1 SHADOWS=2".
const char *job_blob_key(Arena *arena, const Job *job);

// "" if the job has no such option.
const char *job_option_value(const Job *job, const char *name);
// Everything that `kiln compile` must be told to do this job.
Settings job_settings(Arena *arena, const Job *job);
// Stands for the source's path and the settings.
Hash job_hash(Arena *scratch, const Job *job);
// "shaders/sky.hlsl (fragment ps_main, FOG=1)"
const char *job_label(Arena *arena, const Job *job);
// The shell command that repeats the job from the manifest's folder, and writes nothing.
const char *job_command(Arena *arena, const Job *job);
