// The build.ninja in the output folder. Each of its edges compiles one batch of jobs, but for the last, which finishes
// the build.
#pragma once

#include "project/plan.h"

// An edge costs a shell and a process, as much as two small jobs. A source's batch follows from its path alone.
enum { BATCH_COUNT = 4 };

#define NINJA_FILE "build.ninja"
#define NINJA_RULES_FILE STATE_FOLDER "/rules.ninja"
#define FINISH_STAMP STATE_FOLDER "/finish.done"
// Tells the later edges of a bare Ninja that an earlier one has warned of the shared cache. The check removes it.
#define SERVER_TROUBLE_STAMP STATE_FOLDER "/server-trouble"
// Set for the Ninja that `kiln build` starts: the descriptor of the mailbox through which edges reach its workers.
#define MAILBOX_VARIABLE "KILN_MAILBOX"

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
