// The build.ninja in the output folder. Each of its edges compiles one batch of jobs, but for the last, which finishes
// the build.
#pragma once

#include "pipeline/own_files.h"
#include "project/plan.h"

// An edge costs a shell and a process, as much as two small jobs. A source's batch follows from its path alone.
enum { BATCH_COUNT = 4 };

uint32_t batch_of(const char *source);
// The file that tells Ninja that the batch is done, from the output folder.
const char *batch_stamp(Arena *arena, uint32_t batch);

typedef struct NinjaSetup {
    const char *program; // Kiln's absolute path
    const char *project; // the way from the output folder to the manifest's
    Overrides overrides;
} NinjaSetup;

Bytes ninja_rules(void);
// `data` is NULL if a path of the setup has a line break, which Ninja cannot express.
Bytes ninja_text(Arena *arena, const Plan *plan, NinjaSetup setup);
// Whether Kiln wrote this text, and may therefore replace it.
bool is_kilns_ninja_text(Bytes text);
// The same, or what damage has left of one, which no other program would take for a Ninja file of its own.
bool is_kilns_or_no_ninja_text(Bytes text);
