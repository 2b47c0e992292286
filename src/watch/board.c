#include "watch/board.h"

#include "base/files.h"
#include "base/path.h"
#include "pipeline/results.h"

// In milliseconds.
enum {
    OPEN_FILE_PATIENCE = 2000, // for a writer that has stopped and keeps the file open
    GAP_PATIENCE = 250,        // for a file that is missing or empty, as between the steps of a save
    PLAN_REST = 50,
    LONGEST_PLAN_DOUBT = 2000,
};

#define PLAN_INPUT_TAG 0x80000000u

static JobRecord *record_of(const Board *board, uint32_t job) {
    return &board->workspace.state.records.items[board->workspace.statuses[job].record];
}

static bool reads(const JobRecord *record, uint32_t file) {
    FOR_EACH(uint32_t, input, record->inputs)
        if (*input == file)
            return true;
    return false;
}

static void doubt_plan(Board *board, uint64_t rest) {
    uint64_t now = uv_now(board->loop);
    if (!board->check_at)
        board->doubted_at = now;
    board->check_at = MIN(now + rest, board->doubted_at + LONGEST_PLAN_DOUBT);
}

void board_outdate(Board *board) {
    board->is_outdated = true;
    doubt_plan(board, 0);
}

static void hold(Board *board, uint32_t index, uint64_t patience) {
    BoardFile *file = &board->files.items[index];
    if (!file->is_held)
        ARRAY_PUSH(&board->arena, board->held, index);
    file->is_held = true;
    file->has_waited = patience > 0;
    file->held_until = uv_now(board->loop) + patience;
}

static void take_notice(void *context, uint32_t tag, FileChange change) {
    Board *board = context;
    uint32_t index = tag & ~PLAN_INPUT_TAG;
    uint64_t patience = change == FILE_WRITING ? OPEN_FILE_PATIENCE : change == FILE_MOVING ? GAP_PATIENCE : 0;
    if (change == FILE_UNKNOWN) {
        board->is_outdated = true;
        doubt_plan(board, PLAN_REST);
    } else if (tag & PLAN_INPUT_TAG) {
        if (!board->is_suspect[index])
            ARRAY_PUSH(&board->arena, board->suspects, index);
        board->is_suspect[index] = true;
        doubt_plan(board, MAX(patience, PLAN_REST));
    } else if (board->workspace.is_planned && (change != FILE_TOUCHED || !board->files.items[index].is_held)) {
        hold(board, index, patience);
        // A plan that is made between two saves of a burst could miss the file whose save comes next.
        if (board->check_at && board->check_at < uv_now(board->loop) + PLAN_REST)
            doubt_plan(board, PLAN_REST);
    }
}

// Returns whether the file is new to the sentry.
static bool follow(Board *board, uint32_t index) {
    while (board->files.count <= index)
        ARRAY_PUSH(&board->arena, board->files, (BoardFile){0});
    if (board->files.items[index].is_followed)
        return false;
    board->files.items[index].is_followed = true;
    sentry_follow(board->sentry, board->workspace.state.files.items[index].path, index);
    return true;
}

static void prune_readers(Board *board, uint32_t file) {
    Words *readers = &board->files.items[file].readers;
    uint32_t count = 0;
    board->mark++;
    FOR_EACH(uint32_t, job, *readers) {
        if (board->jobs[*job].mark != board->mark && reads(record_of(board, *job), file))
            readers->items[count++] = *job;
        board->jobs[*job].mark = board->mark;
    }
    readers->count = count;
}

static void add_reader(Board *board, uint32_t file, uint32_t job) {
    ARRAY_PUSH(&board->arena, board->files.items[file].readers, job);
}

bool board_output_differs(const Board *board, uint32_t job) {
    const JobRecord *record = record_of(board, job);
    const TrackedFile *files = board->workspace.state.files.items;
    return !hash_equal(observe_query(files[record->output].path).hash, files[record->output].seen.hash) ||
           !hash_equal(observe_query(files[record->reflection].path).hash, files[record->reflection].seen.hash);
}

void board_make_due(Board *board, uint32_t index) {
    BoardJob *job = &board->jobs[index];
    job->due_at = board->reading;
    if (job->phase == JOB_RUNNING || job->phase == JOB_SUPERSEDED) {
        job->phase = JOB_SUPERSEDED;
        return;
    }
    if (!job->is_listed)
        ARRAY_PUSH(&board->arena, board->due, index);
    job->is_listed = board->has_news = true;
    job->phase = JOB_DUE;
}

static const char *observed_path(Arena *arena, const char *path) {
    return query_kind(path) == QUERY_CONTENT && is_folder(path) ? query_names(arena, path) : path;
}

// An input may have changed between the plan's reading it and the sentry's following it. Its stamp tells, unless it
// was too new to have one: then the plan is made again, until two in a row have found the same.
static void follow_plan_inputs(Board *board, const Board *last) {
    Workspace *workspace = &board->workspace;
    PlanInputs *inputs = &workspace->plan.inputs;
    if (!inputs->count)
        ARRAY_PUSH(&board->arena, *inputs, workspace->project.manifest_input);
    board->plan_hashes = NEW_ARRAY(&board->arena, Hash, inputs->count);
    board->is_suspect = NEW_ARRAY(&board->arena, bool, inputs->count);
    bool may_differ = false;
    for (uint32_t i = 0; i < inputs->count; i++, arena_reset(&board->scratch)) {
        const char *path = observed_path(&board->scratch, inputs->items[i].path);
        sentry_follow(board->sentry, path, PLAN_INPUT_TAG | i);
        board->plan_hashes[i] = observe_query(path).hash;
        may_differ |= query_stamp(path) != inputs->items[i].stamp;
    }
    board->plan_hash = hash_bytes((Bytes){(const char *)board->plan_hashes, inputs->count * sizeof(Hash)});
    if (may_differ && !(last && hash_equal(last->plan_hash, board->plan_hash)))
        take_notice(board, 0, FILE_UNKNOWN);
}

static void set_up_jobs(Board *board) {
    const Workspace *workspace = &board->workspace;
    board->jobs = NEW_ARRAY(&board->arena, BoardJob, workspace->plan.jobs.count);
    for (uint32_t job = 0; job < workspace->plan.jobs.count; job++) {
        board->jobs[job] = (BoardJob){module_hash(workspace, job), .reflection = reflection_hash(workspace, job)};
        FOR_EACH(uint32_t, input, record_of(board, job)->inputs)
            add_reader(board, *input, job);
        if (is_due(workspace_judge(workspace, job)))
            board_make_due(board, job);
    }
}

Board *board_create(uv_loop_t *loop, Overrides overrides, bool polls, const Board *last) {
    Arena arena = {0};
    Board *board = NEW(&arena, Board);
    *board = (Board){arena, .loop = loop, .diagnostics.arena = &board->arena, .reading = last ? last->reading + 1 : 1};
    Workspace *workspace = &board->workspace;
    *workspace = (Workspace){&board->arena, &board->diagnostics, overrides, .never_waits = true};
    bool is_open = workspace_open(workspace);
    if (workspace->is_busy)
        return board;
    board->sentry = sentry_create(loop, polls, take_notice, board);
    if (is_open) {
        FOR_EACH(JobRecord, record, workspace->state.records) // first, so that no save falls in between
            FOR_EACH(uint32_t, input, record->inputs)
                follow(board, *input);
        workspace_is_settled(workspace);
        if (workspace_plan(workspace))
            set_up_jobs(board);
    }
    follow_plan_inputs(board, last);
    return board;
}

void board_destroy(Board *board) {
    workspace_close(&board->workspace);
    if (board->sentry)
        sentry_destroy(board->sentry);
    Arena arena = board->arena;
    arena_free(&board->scratch);
    arena_free(&arena);
}

static void look_at(Board *board, uint32_t file) {
    State *state = &board->workspace.state;
    if (!state_look(state, file))
        return;
    const TrackedFile *tracked = &state->files.items[file];
    prune_readers(board, file);
    FOR_EACH(uint32_t, job, board->files.items[file].readers) {
        if (tracked->seen.stamp == STAMP_MISSING &&
            text_equal(tracked->path, board->workspace.plan.jobs.items[*job].source))
            board_outdate(board);
        board_make_due(board, *job);
        board->changed = tracked->path;
    }
}

static bool is_missing_or_empty(const char *path) {
    uv_stat_t status;
    return query_kind(path) == QUERY_CONTENT && (file_status(path, &status) != 0 || !status.st_size);
}

// Returns whether the file was let go.
static bool release(Board *board, uint32_t index) {
    BoardFile *file = &board->files.items[index];
    const char *path = board->workspace.state.files.items[index].path;
    if (file->held_until <= uv_now(board->loop) && !file->has_waited && is_missing_or_empty(path))
        hold(board, index, GAP_PATIENCE);
    if (file->held_until > uv_now(board->loop))
        return false;
    file->is_held = false;
    sentry_follow(board->sentry, path, index);
    look_at(board, index);
    return true;
}

static uint64_t release_files(Board *board) {
    uint64_t next = UINT64_MAX;
    uint32_t count = 0;
    board->reading += board->held.count > 0;
    FOR_EACH(uint32_t, file, board->held) {
        if (!release(board, *file)) {
            board->held.items[count++] = *file;
            next = MIN(next, board->files.items[*file].held_until);
        }
    }
    if (count < board->held.count) {
        FOR_EACH(uint32_t, job, board->deferred)
            if (board->jobs[*job].phase == JOB_DEFERRED)
                board_make_due(board, *job);
        board->deferred.count = 0;
    }
    board->held.count = count;
    return next;
}

static void check_plan(Board *board) {
    FOR_EACH(uint32_t, input, board->suspects) {
        const char *path = observed_path(&board->scratch, board->workspace.plan.inputs.items[*input].path);
        board->is_outdated |= !hash_equal(observe_query(path).hash, board->plan_hashes[*input]);
        board->is_suspect[*input] = false;
        arena_reset(&board->scratch);
    }
    board->suspects.count = 0;
    board->check_at = 0;
}

uint64_t board_advance(Board *board) {
    uint64_t next = release_files(board);
    if (board->check_at && board->check_at <= uv_now(board->loop)) {
        if (board->held.count && uv_now(board->loop) < board->doubted_at + LONGEST_PLAN_DOUBT)
            doubt_plan(board, PLAN_REST);
        else
            check_plan(board);
    }
    return board->check_at ? MIN(next, board->check_at) : next;
}

bool board_needs_replacing(const Board *board) {
    return board->is_outdated && !board->check_at;
}

// Holds the file if the job found something there that the board has not heard of.
static bool is_current(Board *board, const Dependency *input) {
    State *state = &board->workspace.state;
    uint32_t index = state_file(state, input->path);
    if (follow(board, index))
        state_look(state, index);
    Observation known = state->files.items[index].seen;
    bool is_same = hash_equal(known.hash, input->seen.hash) ||
                   (known.stamp != STAMP_UNSETTLED && known.stamp == input->seen.stamp);
    if (!is_same && !board->files.items[index].is_held)
        hold(board, index, GAP_PATIENCE);
    return !board->files.items[index].is_held;
}

bool board_accepts(Board *board, uint32_t index, const Outcome *outcome) {
    BoardJob *job = &board->jobs[index];
    sentry_drain(board->sentry);
    bool is_void = job->phase == JOB_SUPERSEDED || outcome->is_doubtful || board->is_outdated, is_settled = true;
    job->phase = JOB_IDLE;
    if (is_void) {
        board->reading += outcome->is_doubtful;
        board_make_due(board, index);
        return false;
    }
    FOR_EACH(const Dependency, input, outcome->inputs)
        is_settled &= is_current(board, input);
    if (!is_settled) {
        job->phase = JOB_DEFERRED;
        ARRAY_PUSH(&board->arena, board->deferred, index);
    }
    return is_settled;
}

// A job whose worker crashed names no inputs. It keeps its old ones and its source, so that a save tries it again.
static Dependencies inputs_after_crash(Board *board, Arena *arena, uint32_t job) {
    State *state = &board->workspace.state;
    uint32_t source = state_file(state, board->workspace.plan.jobs.items[job].source);
    if (follow(board, source))
        state_look(state, source);
    const TrackedFile *files = state->files.items;
    Dependencies inputs = {0};
    ARRAY_PUSH(arena, inputs, (Dependency){files[source].path, files[source].seen});
    FOR_EACH(uint32_t, input, record_of(board, job)->inputs)
        if (*input != source)
            ARRAY_PUSH(arena, inputs, (Dependency){files[*input].path, files[*input].seen});
    return inputs;
}

void board_note_outcome(Board *board, Arena *scratch, uint32_t job, const Outcome *outcome) {
    Workspace *workspace = &board->workspace;
    Outcome noted = *outcome;
    if (!noted.inputs.count)
        noted.inputs = inputs_after_crash(board, scratch, job);
    FOR_EACH(const Dependency, input, noted.inputs) {
        uint32_t file = state_file(&workspace->state, input->path);
        if (!reads(record_of(board, job), file))
            add_reader(board, file, job);
    }
    state_note_outcome(&workspace->state, workspace->statuses[job].record, workspace->statuses[job].settings, &noted);
    board->failed_count += !outcome->succeeded - board->jobs[job].has_failed;
    board->jobs[job].has_failed = !outcome->succeeded;
}
