// Decides what is stale: it has what each job was built from, and what each of those files held when last seen.
//
// Time is a counter that ticks when a file's content is found to have changed. A job is fresh if its settings are the
// same and none of its files, outputs included, has changed since it was built.
#pragma once

#include "base/map.h"
#include "base/record.h"
#include "pipeline/state/job_time.h"
#include "project/plan.h"

// What a job asked of the file system, and the answer.
typedef struct Dependency {
    const char *path; // a query: see query.h
    Observation seen;
} Dependency;

typedef ARRAY(Dependency) Dependencies;

typedef struct TrackedFile {
    const char *path;
    Observation seen;
    uint32_t changed_at;
    uint32_t record;         // of the job whose output this is, counted from 1
    bool lacks_stage_pragma; // known of this content, so that a plan need not read it again
} TrackedFile;

// Files are indices into State.files.
typedef struct JobRecord {
    Hash settings; // zero until the job succeeds, and after it fails
    uint32_t built_at;
    uint32_t output, reflection;
    uint32_t pdb;                                         // the reflection again, for a job that has none
    Hash written_output, written_reflection, written_pdb; // what Kiln last put there, or zero
    bool always_runs, is_forgotten;
    Words inputs;
    JobTime time;
} JobRecord;

static inline bool has_pdb(const JobRecord *record) {
    return record->pdb != record->reflection;
}

typedef enum Saving {
    SAVE_NOTHING,
    SAVE_CHANGES, // appended to the file, which costs the same in a project of any size
    SAVE_WHOLE,
} Saving;

typedef struct State {
    Arena *arena;
    const char *project;    // the way from the output folder to the manifest's; "" in a new state
    const char *folder;     // the output folder, as the paths here spell it
    Hash identity;          // of the Kiln that built the jobs
    Hash fresh_environment; // Workspace.environment, if nothing was left to do when this was saved; otherwise zero
    uint32_t clock, identity_changed_at;
    PlanInputs plan_inputs;
    ARRAY(TrackedFile) files;
    ARRAY(JobRecord) records;
    Map paths;                         // to the file's index, counted from 1; filled on first use
    bool is_whole;                     // all of the file could be read
    Saving saving;                     // what the next save must write
    bool has_new_inputs;               // since the last save, a job has read other files than before
    Words looked_files, noted_records; // for SAVE_CHANGES
    size_t room_for_changes;           // in the file, before it is written anew; 0 until this process has written it
} State;

State state_empty(Arena *arena);

// Looks at every file, and reads those whose stamps differ. Returns whether any stamp did, the plan's inputs' included.
bool state_refresh(State *state);

// NULL if the state does not have it.
const TrackedFile *state_find_file(State *state, const char *path);
// The index of a file, which is added if it is new.
uint32_t state_file(State *state, const char *path);
// Reads one file. Returns whether its content has changed.
bool state_look(State *state, uint32_t file);

// Makes room at once, since arrays that grow in an arena leave their old selves behind.
void state_expect_jobs(State *state, uint32_t job_count);
// The index of the record for these files; the module's path must outlast the state. If there is none, one is added for
// a job that was never built. A record that has this module and other files stays, and is no longer found.
uint32_t state_record(State *state, JobFiles files);
// Whether the file holds what a job of some record has written. One flag for each file.
const bool *state_written_files(Arena *arena, const State *state);

typedef struct JobResult {
    Hash settings; // zero if the job must run again
    bool always_runs;
    Dependencies inputs;
    Observation output, reflection, pdb; // zero for one that was not written
    JobTime time;
} JobResult;

void state_note_result(State *state, uint32_t index, const JobResult *result);
// Gives a job that was never built the inputs that a scan has found. It stays stale.
void state_note_scan(State *state, uint32_t index, Strings paths);

// Valid after state_refresh.
PragmaMemory state_pragma_memory(State *state);

typedef enum Staleness {
    FRESH,
    STALE_NEW,
    STALE_FAILED,
    STALE_SETTINGS,
    STALE_INPUT,
    STALE_OUTPUT,
    STALE_KILN,
} Staleness;

typedef struct Verdict {
    Staleness staleness;
    const TrackedFile *file; // the input or output that has changed
    bool always_runs;        // its inputs are not all known, so it is due in each build, though its outputs may be used
} Verdict;

static inline bool is_due(Verdict verdict) {
    return verdict.staleness != FRESH || verdict.always_runs;
}

Verdict state_judge(const State *state, uint32_t index, Hash settings);
