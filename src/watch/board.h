// One plan, kept in memory: which jobs read each file, which files are being saved, and which jobs are due.
//
// A file is held from the first sign of a save until the save is over. No result that depends on a held file is
// accepted, so nothing made from half a file is published. When the plan no longer holds, a new board is made.
#pragma once

#include "pipeline/workspace.h"
#include "watch/sentry.h"

typedef enum JobPhase {
    JOB_IDLE,
    JOB_DUE,
    JOB_RUNNING,
    JOB_SUPERSEDED, // running, on files that have changed since
    JOB_DEFERRED,   // until a held file is let go
} JobPhase;

typedef struct BoardJob {
    Hash module, reflection; // as last announced
    JobPhase phase;
    uint32_t due_at; // a value of Board.reading
    uint32_t mark;
    bool is_listed; // in Board.due
    bool is_wanted; // a game has asked for it
    bool has_failed;
} BoardJob;

typedef struct BoardFile {
    Words readers;       // jobs; some may no longer read it
    uint64_t held_until; // by the loop's clock
    bool is_followed, is_held, has_waited;
} BoardFile;

typedef struct Board {
    Arena arena, scratch;
    uv_loop_t *loop;
    Sentry *sentry;
    Diagnostics diagnostics;
    Workspace workspace;
    BoardJob *jobs;
    ARRAY(BoardFile) files; // as in the state
    Words held, due, deferred;
    uint32_t reading; // see Task
    uint32_t mark, failed_count;
    bool has_news;       // the order of the due jobs may have changed
    const char *changed; // the last file that made a job due

    Hash *plan_hashes, plan_hash; // of each of the plan's inputs, and of all
    Words suspects;               // those that may have changed
    bool *is_suspect;
    uint64_t doubted_at, check_at; // when the plan was first doubted, and when to see; 0 if it is not
    bool is_outdated;
} Board;

// Locks the output folder, looks at every file and makes the plan. If that fails, the board has diagnostics or its
// workspace is busy, and it follows only what the plan was to be made from. `last` is the board before, or NULL.
Board *board_create(uv_loop_t *loop, Overrides overrides, bool polls, const Board *last);
void board_destroy(Board *board);

// Lets go of the files whose saves are over, makes their readers due, and checks a doubted plan. Returns when to call
// again, or UINT64_MAX.
uint64_t board_advance(Board *board);
// Whether the board is outdated, and the files have come to rest.
bool board_needs_replacing(const Board *board);
void board_outdate(Board *board);

// Whether something else has replaced or removed what the job wrote.
bool board_output_differs(const Board *board, uint32_t job);
void board_make_due(Board *board, uint32_t index);
// Whether a running job's outcome is of the files as they are. If not, the job will run again.
bool board_accepts(Board *board, uint32_t index, const Outcome *outcome);
void board_note_outcome(Board *board, Arena *scratch, uint32_t job, const Outcome *outcome);
