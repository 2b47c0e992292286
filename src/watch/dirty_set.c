#include "watch/dirty_set.h"

#include "base/files.h"
#include "base/path.h"
#include "pipeline/finish/results.h"

// In milliseconds.
enum {
    OPEN_FILE_TIMEOUT = 2000, // for a writer that has stopped and keeps the file open
    GAP_TIMEOUT = 250,        // for a file that is missing or empty, as between the steps of a save
    PLAN_CHECK_DELAY = 50,
    LONGEST_PLAN_CHECK_DELAY = 2000,
};

#define PLAN_INPUT_TAG 0x80000000u

static const JobRecord *record_of(const DirtySet *dirty, uint32_t job) {
    return workspace_record(&dirty->pipeline.workspace, job);
}

static bool reads(const JobRecord *record, uint32_t file) {
    FOR_EACH(uint32_t, input, record->inputs)
        if (*input == file)
            return true;
    return false;
}

static void schedule_plan_check(DirtySet *dirty, uint64_t delay) {
    uint64_t now = uv_now(dirty->loop);
    if (!dirty->check_at)
        dirty->check_requested_at = now;
    dirty->check_at = MIN(now + delay, dirty->check_requested_at + LONGEST_PLAN_CHECK_DELAY);
}

void dirty_set_invalidate_plan(DirtySet *dirty) {
    dirty->is_outdated = true;
    schedule_plan_check(dirty, 0);
}

static void hold(DirtySet *dirty, uint32_t index, uint64_t timeout) {
    WatchedFile *file = &dirty->files.items[index];
    if (!file->is_held)
        ARRAY_PUSH(&dirty->arena, dirty->held, index);
    file->is_held = true;
    file->has_waited = timeout > 0;
    file->held_until = uv_now(dirty->loop) + timeout;
}

static void on_file_change(void *context, uint32_t tag, FileChange change) {
    DirtySet *dirty = context;
    uint32_t index = tag & ~PLAN_INPUT_TAG;
    uint64_t timeout = change == FILE_WRITING ? OPEN_FILE_TIMEOUT : change == FILE_MOVING ? GAP_TIMEOUT : 0;
    if (change == FILE_ANYTHING) {
        dirty->is_outdated = true;
        schedule_plan_check(dirty, PLAN_CHECK_DELAY);
    } else if (tag & PLAN_INPUT_TAG) {
        if (!dirty->is_input_touched[index])
            ARRAY_PUSH(&dirty->arena, dirty->touched_inputs, index);
        dirty->is_input_touched[index] = true;
        schedule_plan_check(dirty, MAX(timeout, PLAN_CHECK_DELAY));
    } else if (dirty->jobs && (change != FILE_TOUCHED || !dirty->files.items[index].is_held)) {
        hold(dirty, index, timeout);
        // A plan that is made between two saves of a burst could miss the file whose save comes next.
        if (dirty->check_at && dirty->check_at < uv_now(dirty->loop) + PLAN_CHECK_DELAY)
            schedule_plan_check(dirty, PLAN_CHECK_DELAY);
    }
}

// Returns whether the file is new to the file watcher.
static bool follow(DirtySet *dirty, uint32_t index) {
    while (dirty->files.count <= index)
        ARRAY_PUSH(&dirty->arena, dirty->files, (WatchedFile){0});
    if (dirty->files.items[index].is_followed)
        return false;
    dirty->files.items[index].is_followed = true;
    file_watcher_add(dirty->watcher, dirty->pipeline.workspace.state.files.items[index].path, index);
    return true;
}

static void prune_readers(DirtySet *dirty, uint32_t file) {
    Words *readers = &dirty->files.items[file].readers;
    uint32_t count = 0;
    dirty->mark++;
    FOR_EACH(uint32_t, job, *readers) {
        if (dirty->jobs[*job].mark != dirty->mark && reads(record_of(dirty, *job), file))
            readers->items[count++] = *job;
        dirty->jobs[*job].mark = dirty->mark;
    }
    readers->count = count;
}

static void add_reader(DirtySet *dirty, uint32_t file, uint32_t job) {
    ARRAY_PUSH(&dirty->arena, dirty->files.items[file].readers, job);
}

bool dirty_set_output_differs(const DirtySet *dirty, uint32_t job) {
    const JobRecord *record = record_of(dirty, job);
    const TrackedFile *files = dirty->pipeline.workspace.state.files.items;
    const uint32_t outputs[] = {record->output, record->reflection, record->pdb};
    for (size_t i = 0; i < COUNT_OF(outputs) - !has_pdb(record); i++)
        if (!hash_equal(observe_query(files[outputs[i]].path).hash, files[outputs[i]].seen.hash))
            return true;
    return false;
}

void dirty_set_add(DirtySet *dirty, uint32_t index) {
    WatchedJob *job = &dirty->jobs[index];
    job->due_at = dirty->generation;
    if (job->phase == JOB_RUNNING || job->phase == JOB_SUPERSEDED) {
        job->phase = JOB_SUPERSEDED;
        return;
    }
    if (!job->is_listed)
        ARRAY_PUSH(&dirty->arena, dirty->due, index);
    job->is_listed = dirty->needs_sorting = true;
    job->phase = JOB_DUE;
}

static const char *observed_path(Arena *arena, const char *path) {
    return query_kind(path) == QUERY_CONTENT && is_folder(path) ? query_names(arena, path) : path;
}

// An input may have changed after the plan read it and before it is watched. Its stamp shows that, unless the file
// was too new to have one. Then the plan is made again, until two in a row have found the same content.
static void follow_plan_inputs(DirtySet *dirty, const DirtySet *last) {
    Workspace *workspace = &dirty->pipeline.workspace;
    PlanInputs *inputs = &workspace->plan.inputs;
    if (!inputs->count)
        ARRAY_PUSH(&dirty->arena, *inputs, workspace->project.manifest_input);
    dirty->plan_hashes = NEW_ARRAY(&dirty->arena, Hash, inputs->count);
    dirty->is_input_touched = NEW_ARRAY(&dirty->arena, bool, inputs->count);
    bool may_differ = false;
    for (uint32_t i = 0; i < inputs->count; i++, arena_reset(&dirty->scratch)) {
        const char *path = observed_path(&dirty->scratch, inputs->items[i].path);
        file_watcher_add(dirty->watcher, path, PLAN_INPUT_TAG | i);
        dirty->plan_hashes[i] = observe_query(path).hash;
        may_differ |= query_stamp(path) != inputs->items[i].stamp;
    }
    dirty->plan_hash = hash_bytes((Bytes){(const char *)dirty->plan_hashes, inputs->count * sizeof(Hash)});
    if (may_differ && !(last && hash_equal(last->plan_hash, dirty->plan_hash)))
        on_file_change(dirty, 0, FILE_ANYTHING);
}

static void set_up_jobs(DirtySet *dirty) {
    const Workspace *workspace = &dirty->pipeline.workspace;
    dirty->jobs = NEW_ARRAY(&dirty->arena, WatchedJob, workspace->plan.jobs.count);
    for (uint32_t job = 0; job < workspace->plan.jobs.count; job++) {
        dirty->jobs[job] = (WatchedJob){module_hash(workspace, job), .reflection = reflection_hash(workspace, job)};
        FOR_EACH(uint32_t, input, record_of(dirty, job)->inputs)
            add_reader(dirty, *input, job);
        if (is_due(workspace_judge(workspace, job)))
            dirty_set_add(dirty, job);
    }
}

// A save that began before its file was followed is known only to the last file watcher.
static void take_over_holds(DirtySet *dirty, DirtySet *last) {
    file_watcher_drain(last->watcher);
    uint64_t now = uv_now(dirty->loop);
    FOR_EACH(uint32_t, held, last->held) {
        uint64_t end = last->files.items[*held].held_until;
        uint32_t index =
            state_file(&dirty->pipeline.workspace.state, last->pipeline.workspace.state.files.items[*held].path);
        follow(dirty, index);
        hold(dirty, index, end > now ? end - now : 0);
    }
}

DirtySet *dirty_set_create(uv_loop_t *loop, Overrides overrides, bool polls, DirtySet *last) {
    Arena arena = {0};
    DirtySet *dirty = NEW(&arena, DirtySet);
    *dirty = (DirtySet){arena, .loop = loop, .diagnostics.arena = &dirty->arena,
                        .generation = last ? last->generation + 1 : 1};
    Workspace *workspace = &dirty->pipeline.workspace;
    dirty->pipeline = pipeline_create(&dirty->arena, &dirty->diagnostics, overrides);
    bool is_open = workspace_open(workspace, LOCK_DO_NOT_WAIT);
    if (workspace_is_busy(workspace))
        return dirty;
    dirty->watcher = file_watcher_create(loop, polls, on_file_change, dirty);
    if (is_open) {
        FOR_EACH(JobRecord, record, workspace->state.records) // first, so that no save falls in between
            FOR_EACH(uint32_t, input, record->inputs)
                follow(dirty, *input);
        workspace_refresh(workspace);
        if (pipeline_plan(&dirty->pipeline))
            set_up_jobs(dirty);
    }
    if (last && workspace->is_planned)
        take_over_holds(dirty, last);
    follow_plan_inputs(dirty, last);
    return dirty;
}

void dirty_set_destroy(DirtySet *dirty) {
    pipeline_close(&dirty->pipeline);
    if (dirty->watcher)
        file_watcher_destroy(dirty->watcher);
    Arena arena = dirty->arena;
    arena_free(&dirty->scratch);
    arena_free(&arena);
}

static void look_at(DirtySet *dirty, uint32_t file) {
    State *state = &dirty->pipeline.workspace.state;
    if (!state_look(state, file))
        return;
    const TrackedFile *tracked = &state->files.items[file];
    prune_readers(dirty, file);
    FOR_EACH(uint32_t, job, dirty->files.items[file].readers) {
        if (tracked->seen.stamp == STAMP_MISSING &&
            text_equal(tracked->path, dirty->pipeline.workspace.plan.jobs.items[*job].source))
            dirty_set_invalidate_plan(dirty);
        dirty_set_add(dirty, *job);
        dirty->changed = tracked->path;
    }
}

static bool is_missing_or_empty(const char *path) {
    uv_stat_t status;
    return query_kind(path) == QUERY_CONTENT && (file_status(path, &status) != 0 || !status.st_size);
}

// Returns whether the file was released.
static bool release(DirtySet *dirty, uint32_t index) {
    WatchedFile *file = &dirty->files.items[index];
    const char *path = dirty->pipeline.workspace.state.files.items[index].path;
    if (file->held_until <= uv_now(dirty->loop) && !file->has_waited && is_missing_or_empty(path))
        hold(dirty, index, GAP_TIMEOUT);
    if (file->held_until > uv_now(dirty->loop))
        return false;
    file->is_held = false;
    file_watcher_add(dirty->watcher, path, index);
    look_at(dirty, index);
    return true;
}

static uint64_t release_files(DirtySet *dirty) {
    uint64_t next = UINT64_MAX;
    uint32_t count = 0;
    dirty->generation += dirty->held.count > 0;
    FOR_EACH(uint32_t, file, dirty->held) {
        if (!release(dirty, *file)) {
            dirty->held.items[count++] = *file;
            next = MIN(next, dirty->files.items[*file].held_until);
        }
    }
    if (count < dirty->held.count) {
        FOR_EACH(uint32_t, job, dirty->deferred)
            if (dirty->jobs[*job].phase == JOB_DEFERRED)
                dirty_set_add(dirty, *job);
        dirty->deferred.count = 0;
    }
    dirty->held.count = count;
    return next;
}

static void check_plan(DirtySet *dirty) {
    FOR_EACH(uint32_t, input, dirty->touched_inputs) {
        const char *path = observed_path(&dirty->scratch, dirty->pipeline.workspace.plan.inputs.items[*input].path);
        dirty->is_outdated |= !hash_equal(observe_query(path).hash, dirty->plan_hashes[*input]);
        dirty->is_input_touched[*input] = false;
        arena_reset(&dirty->scratch);
    }
    dirty->touched_inputs.count = 0;
    dirty->check_at = 0;
}

uint64_t dirty_set_advance(DirtySet *dirty) {
    uint64_t next = release_files(dirty);
    if (dirty->check_at && dirty->check_at <= uv_now(dirty->loop)) {
        if (dirty->held.count && uv_now(dirty->loop) < dirty->check_requested_at + LONGEST_PLAN_CHECK_DELAY)
            schedule_plan_check(dirty, PLAN_CHECK_DELAY);
        else
            check_plan(dirty);
    }
    return dirty->check_at ? MIN(next, dirty->check_at) : next;
}

bool dirty_set_needs_replacing(const DirtySet *dirty) {
    return dirty->is_outdated && !dirty->check_at;
}

// Holds the file if the job read another content than the state has.
static bool is_current(DirtySet *dirty, const Dependency *input) {
    State *state = &dirty->pipeline.workspace.state;
    uint32_t index = state_file(state, input->path);
    if (follow(dirty, index))
        state_look(state, index);
    Observation known = state->files.items[index].seen;
    bool is_same = hash_equal(known.hash, input->seen.hash) ||
                   (known.stamp != STAMP_UNSETTLED && known.stamp == input->seen.stamp);
    if (!is_same && !dirty->files.items[index].is_held)
        hold(dirty, index, GAP_TIMEOUT);
    return !dirty->files.items[index].is_held;
}

static bool is_outcome_current(DirtySet *dirty, uint32_t index, const Outcome *outcome) {
    WatchedJob *job = &dirty->jobs[index];
    file_watcher_drain(dirty->watcher);
    bool is_outdated = job->phase == JOB_SUPERSEDED || outcome->inputs_changed_meanwhile || dirty->is_outdated,
         are_inputs_current = true;
    job->phase = JOB_IDLE;
    if (is_outdated) {
        dirty->generation += outcome->inputs_changed_meanwhile;
        dirty_set_add(dirty, index);
        return false;
    }
    FOR_EACH(const Dependency, input, outcome->inputs)
        are_inputs_current &= is_current(dirty, input);
    if (!are_inputs_current) {
        job->phase = JOB_DEFERRED;
        ARRAY_PUSH(&dirty->arena, dirty->deferred, index);
    }
    return are_inputs_current;
}

// A job whose worker crashed names no inputs. It keeps its old ones and its source, so that a save tries it again.
static Dependencies inputs_after_crash(DirtySet *dirty, Arena *arena, uint32_t job) {
    State *state = &dirty->pipeline.workspace.state;
    uint32_t source = state_file(state, dirty->pipeline.workspace.plan.jobs.items[job].source);
    if (follow(dirty, source))
        state_look(state, source);
    const TrackedFile *files = state->files.items;
    Dependencies inputs = {0};
    ARRAY_PUSH(arena, inputs, (Dependency){files[source].path, files[source].seen});
    FOR_EACH(uint32_t, input, record_of(dirty, job)->inputs)
        if (*input != source)
            ARRAY_PUSH(arena, inputs, (Dependency){files[*input].path, files[*input].seen});
    return inputs;
}

bool dirty_set_accept(DirtySet *dirty, Arena *scratch, uint32_t index, Outcome *outcome) {
    if (!is_outcome_current(dirty, index, outcome))
        return false;
    if (!outcome->inputs.count)
        outcome->inputs = inputs_after_crash(dirty, scratch, index);
    FOR_EACH(const Dependency, input, outcome->inputs) {
        uint32_t file = state_file(&dirty->pipeline.workspace.state, input->path);
        if (!reads(record_of(dirty, index), file))
            add_reader(dirty, file, index);
    }
    return true;
}
