// The file that lists the paths which a project may write in an output folder.
#pragma once

#include "project/job.h"

// A reflection that is beside its module is NULL.
typedef ARRAY(JobFiles) ClaimedJobs;

typedef struct OutputClaims {
    bool is_valid;
    const char *project; // the way from the folder that has the claims to the manifest's
    const char *folder;  // the project's output folder, from the manifest's
    Strings artifacts;
    ClaimedJobs jobs;
    Strings side_folders; // that the `output` of a shader or a target names; each has claims of its own
} OutputClaims;

OutputClaims claims_load(Arena *arena, const char *path);
Bytes claims_record(Arena *arena, const OutputClaims *claims);
// The artifacts, and every file of the jobs.
Strings claimed_paths(Arena *arena, const OutputClaims *claims);
