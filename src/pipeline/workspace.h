// A project, its output folder and its state, held under the folder's lock. The working folder is the manifest's.
#pragma once

#include "pipeline/ninja.h"
#include "pipeline/state.h"

#include <uv.h>

// What the state knows of one job of the plan.
typedef struct JobStatus {
    uint32_t record;
    Hash settings;
} JobStatus;

// Set the first four and zero the rest. The functions return false after errors.
typedef struct Workspace {
    Arena *arena;
    Diagnostics *diagnostics;
    Overrides overrides;
    bool waits_quietly;
    Project project;
    NinjaSetup setup;
    uv_file lock;
    bool is_locked;
    bool never_waits, is_busy; // with the first, finding the lock taken sets the second, and fails with no error
    Stamp state_stamp;         // of its file, when the lock was let go
    State state;
    Hash surroundings; // what the plan depends on besides files
    bool is_planned;
    Plan plan;
    JobStatus *statuses; // one for each job
    bool is_finished;    // see finish.h
    bool has_written;    // a header or a bundle
} Workspace;

// Reads the manifest, waits for any other build in the output folder to end, and reads the state.
bool workspace_open(Workspace *workspace);
// Looks at the files. Returns whether every job is known to be fresh, in which case no plan is needed.
bool workspace_is_settled(Workspace *workspace);
// Makes the plan, removes the outputs that it no longer has, and brings build.ninja and its stamps up to date.
bool workspace_plan(Workspace *workspace);
// Saves the state and lets the lock go.
bool workspace_close(Workspace *workspace);
// Takes the lock of a closed workspace again, without waiting. Fails if it is busy, or if another has saved a state.
bool workspace_resume(Workspace *workspace);

// The path of a file in the output folder.
const char *in_output(const Workspace *workspace, const char *name);

Verdict workspace_judge(const Workspace *workspace, uint32_t job);
void workspace_make_stamp(const Workspace *workspace, const char *name);
void workspace_mark_batch_done(const Workspace *workspace, uint32_t batch);
void workspace_mark_finished(Workspace *workspace);

// Removes all that Kiln has written for the project, and the folders that this empties. Returns how many outputs.
uint32_t workspace_clean(Workspace *workspace);
