// A project, its output folder and its state, held under the folder's lock. The working folder is the manifest's.
#pragma once

#include "pipeline/artifacts.h"
#include "pipeline/ninja.h"
#include "pipeline/pairings.h"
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
    bool was_interrupted; // the build before this one
    bool has_strays;      // this one has lost track of a job that may have written its outputs
    Hash surroundings;    // what the plan depends on besides files
    bool is_planned;
    Plan plan;
    JobStatus *statuses; // one for each job
    Pairings pairings;
    Artifacts artifacts;
    bool is_finished;     // see finish.h
    uint32_t finished_at; // by the state's clock, when it last was; 0 before that
    bool has_written;     // a header or a bundle
    bool has_lost_output; // one that was read back is not what the state says
} Workspace;

// Reads the manifest, waits for any other build in the output folder to end, and reads the state.
bool workspace_open(Workspace *workspace);
// Looks at the files. Returns whether every job is known to be fresh, in which case no plan is needed.
bool workspace_is_settled(Workspace *workspace);
// Makes the plan, removes the outputs that it no longer has, and brings build.ninja and its stamps up to date.
bool workspace_plan(Workspace *workspace);
// Of a settled workspace: what the plan warned of when it was made.
void workspace_repeat_warnings(Workspace *workspace);
// Saves the state and lets the lock go.
bool workspace_close(Workspace *workspace);
// Takes the lock of a closed workspace again, without waiting. Fails if it is busy, or if another has built.
bool workspace_resume(Workspace *workspace);

// The path of a file in the output folder.
const char *in_output(const Workspace *workspace, const char *name);

// Whether a folder that an earlier build named is the output folder.
bool is_output_folder(const Workspace *workspace, const char *folder);
// Reports a libuv error as "cannot ACTION it".
bool workspace_check(Workspace *workspace, int error, const char *action, const char *path);
// Writes a file of the output folder that follows from the plan. If it changes later, the plan is made again.
bool workspace_publish(Workspace *workspace, const char *name, Bytes content);

Verdict workspace_judge(const Workspace *workspace, uint32_t job);
// Whether the planned workspace has anything to check or to write after its compiles.
bool workspace_needs_finishing(const Workspace *workspace);
void workspace_make_stamp(const Workspace *workspace, const char *name);
void workspace_mark_batch_done(const Workspace *workspace, uint32_t batch);
void workspace_mark_finished(Workspace *workspace);
