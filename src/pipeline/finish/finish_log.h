// What the finishing step has done: the checks that passed, and the artifacts that it wrote.
#pragma once

#include "base/map.h"
#include "base/record.h"

typedef struct WrittenArtifact {
    const char *path; // from the manifest
    const char *name; // within the project's output folder, which may be moved; NULL if it is in another
    Hash inputs;
    Observation content;
} WrittenArtifact;

typedef struct FinishLog {
    Arena *arena;
    Map passed; // hashes
    ARRAY(WrittenArtifact) written;
    Map by_path; // to the items of `written` that were loaded
} FinishLog;

// A missing or damaged file gives an empty log.
FinishLog finish_log_load(Arena *arena, const char *path);
// An empty log has no file.
int finish_log_save(const FinishLog *log, const char *path);

// All zero if the log has no such artifact.
WrittenArtifact finish_log_find(const FinishLog *log, const char *path);
bool finish_log_has_passed(const FinishLog *log, Hash check);
void finish_log_pass(FinishLog *log, Hash check);
