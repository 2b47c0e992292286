// The files that a plan asks for besides its jobs' own: headers, bundles, C arrays and ShaderMake's blobs.
#pragma once

#include "project/plan.h"

typedef enum ArtifactKind {
    ARTIFACT_BUNDLE,
    ARTIFACT_HEADER,
    ARTIFACT_ARRAYS, // from here on, the engine's forms, in the order of OutputForm
    ARTIFACT_BLOB,
    ARTIFACT_BLOB_HEADER,
} ArtifactKind;

typedef struct Artifact {
    ArtifactKind kind;
    const char *path;   // from the manifest
    const char *folder; // the output folder that it is in, which may be a shader's or a target's
    const char *prefix; // of a header's names
    Words jobs;
} Artifact;

typedef ARRAY(Artifact *) Artifacts;

static inline bool is_engine_form(const Artifact *artifact) {
    return artifact->kind >= ARTIFACT_ARRAYS;
}

Artifacts find_artifacts(Arena *arena, const Plan *plan, const char *output_folder);

Strings artifact_paths(Arena *arena, Artifacts artifacts);
// The paths of the headers and bundles that the other profiles of this output folder ask for.
Strings artifacts_of_other_profiles(Arena *arena, const Project *project);

#define FOREIGN_FILE_MESSAGE "Kiln did not write this file, and will not replace it; move it away"

// Whether the content starts as an artifact does, so that it may be replaced or removed. A blob may be a bare module.
bool is_kilns_artifact(Bytes content);
