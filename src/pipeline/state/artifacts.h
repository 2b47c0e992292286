// The headers and bundles that a plan asks for.
#pragma once

#include "project/plan.h"

typedef struct Artifact {
    const char *name, *path; // within the output folder, and from the manifest
    const char *prefix;      // of a header's names; NULL for a bundle
    Words jobs;
} Artifact;

typedef ARRAY(Artifact *) Artifacts;

Artifacts find_artifacts(Arena *arena, const Plan *plan, const char *output_folder);

// The paths of those that the other profiles of this output folder ask for.
Strings artifacts_of_other_profiles(Arena *arena, const Project *project);

#define FOREIGN_FILE_MESSAGE "Kiln did not write this file, and will not replace it; move it away"

// Whether the content starts as Kiln's headers or bundles do, so that it may be replaced or removed.
bool is_kilns_artifact(Bytes content);
