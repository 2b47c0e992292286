// A project's plan, matched with the state in its output folder. The working folder is the manifest's.
#pragma once

#include "pipeline/state/artifacts.h"
#include "pipeline/state/lock.h"
#include "pipeline/state/own_files.h"
#include "pipeline/state/state.h"

// Links a job of the plan to the state.
typedef struct JobStatus {
    uint32_t record; // an index into State.records
    Hash settings;   // what the plan asks for now
} JobStatus;

// The functions that return a `bool` return false after errors, which go to `diagnostics`.
typedef struct Workspace {
    Arena *arena;
    Diagnostics *diagnostics;
    Overrides overrides;

    // Set by workspace_open.
    Project project;
    const char *program; // Kiln's absolute path
    FolderLock lock;
    State state;
    Stamp state_stamp;           // of the state's file, when the lock was last released
    Hash environment;            // of all that the plan depends on besides files
    bool was_interrupted;        // the previous build did not save its state
    bool has_unrecorded_outputs; // a worker of this build died, and may have written its job's outputs

    // Set by pipeline_plan.
    bool is_planned;
    Plan plan;
    Artifacts artifacts;
    JobStatus *statuses; // one for each job
} Workspace;

Workspace workspace_create(Arena *arena, Diagnostics *diagnostics, Overrides overrides);

// Reads the manifest, locks the output folder and reads the state.
bool workspace_open(Workspace *workspace, LockWait wait);
// Whether opening or resuming failed, with no error, because another command holds the lock.
bool workspace_is_busy(const Workspace *workspace);
// Looks at the files. Returns whether every job is known to be fresh, in which case no plan is needed.
bool workspace_refresh(Workspace *workspace);
bool workspace_make_plan(Workspace *workspace);
// Fills in `statuses`, and adds a record for each new job.
void workspace_match_jobs(Workspace *workspace);
// `is_complete` says that nothing but the jobs themselves could be left to do.
bool workspace_save(Workspace *workspace, bool is_complete);
void workspace_unlock(Workspace *workspace);
// Locks it again, without waiting. Also fails, with no error, if another command has built in the meantime.
bool workspace_resume(Workspace *workspace);

static inline const JobRecord *workspace_record(const Workspace *workspace, uint32_t job) {
    return &workspace->state.records.items[workspace->statuses[job].record];
}

Verdict workspace_judge(const Workspace *workspace, uint32_t job);

// The path of a file in the output folder.
const char *in_output(const Workspace *workspace, const char *name);
// Whether a folder that an earlier build named is the output folder.
bool is_output_folder(const Workspace *workspace, const char *folder);
// Reports a libuv error as "cannot ACTION it".
bool workspace_check(Workspace *workspace, int error, const char *action, const char *path);
// Reports a path in `folder` that a link takes out of both that folder and the project.
bool check_link(const Workspace *workspace, RealPaths *paths, const char *folder, const char *path);
// Writes a file of the output folder that follows from the plan. If it changes later, the plan is made again.
bool workspace_publish(Workspace *workspace, const char *name, Bytes content);
