#include "pipeline/workspace.h"

#include "base/files.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/programs.h"
#include "pipeline/farm.h"
#include "pipeline/finish.h"
#include "pipeline/producer.h"
#include "pipeline/worker.h"

#include <stdio.h>

#define STATE_FILE STATE_FOLDER "/state"
#define LOCK_FILE STATE_FOLDER "/lock"

const char *in_output(const Workspace *workspace, const char *name) {
    return path_join(workspace->arena, workspace->project.output, name);
}

static bool check(Workspace *workspace, int error, const char *action, const char *path) {
    if (error < 0)
        diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = path}, "cannot %s it: %s", action,
                 uv_strerror(error));
    return error >= 0;
}

static void unlock(Workspace *workspace) {
    if (workspace->is_locked) {
        workspace->state_stamp = file_stamp(in_output(workspace, STATE_FILE));
        file_close(workspace->lock);
    }
    workspace->is_locked = false;
}

static bool is_still_there(uv_file file, const char *path) {
    uv_fs_t request;
    uv_stat_t status;
    bool same = uv_fs_fstat(NULL, &request, file, NULL) == 0 && file_status(path, &status) == 0 &&
                request.statbuf.st_ino == status.st_ino;
    uv_fs_req_cleanup(&request);
    return same;
}

// While this one waited, the manifest may have been edited, or `kiln clean` may have removed the lock's file.
static bool load_and_lock(Workspace *workspace) {
    for (bool has_waited = false;; unlock(workspace)) {
        if (!project_load(workspace->arena, workspace->overrides, &workspace->project, workspace->diagnostics))
            return false;
        const char *path = in_output(workspace, LOCK_FILE);
        if (!check(workspace, workspace->lock = file_open(path, UV_FS_O_RDWR | UV_FS_O_CREAT), "create", path))
            return false;
        workspace->is_locked = true;
        bool is_free = platform_lock(workspace->lock, false);
        workspace->is_busy = !is_free && workspace->never_waits;
        if (workspace->is_busy)
            return false;
        if (!is_free && !has_waited && !workspace->waits_quietly)
            fprintf(stderr, "kiln: waiting for another build in %s\n", workspace->project.output);
        has_waited |= !is_free;
        if (!is_free)
            platform_lock(workspace->lock, true);
        if (is_still_there(workspace->lock, path) &&
            (is_free || file_stamp(MANIFEST_NAME) == workspace->project.manifest_input.stamp))
            return true;
    }
}

bool workspace_resume(Workspace *workspace) {
    uv_file lock = file_open(in_output(workspace, LOCK_FILE), UV_FS_O_RDWR);
    workspace->is_busy = lock >= 0 && !platform_lock(lock, false);
    workspace->is_locked =
        lock >= 0 && !workspace->is_busy && file_stamp(in_output(workspace, STATE_FILE)) == workspace->state_stamp;
    if (workspace->is_locked)
        workspace->lock = lock;
    else if (lock >= 0)
        file_close(lock);
    return workspace->is_locked;
}

static bool find_setup(Workspace *workspace) {
    Arena *arena = workspace->arena;
    char program[4096];
    size_t size = sizeof program;
    const char *output = file_real_path(arena, workspace->project.output), *here = file_real_path(arena, ".");
    if (!check(workspace, output && here ? uv_exepath(program, &size) : UV_ENOENT, "find", "kiln"))
        return false;
    workspace->setup =
        (NinjaSetup){text_copy(arena, program), path_relative(arena, output, here), workspace->overrides};
    return true;
}

// Two projects in one folder would each take the other's outputs for leftovers. The state of a project that has moved
// away names paths that mean something else now.
static bool check_owner(Workspace *workspace) {
    State *state = &workspace->state;
    if (*state->project && !text_equal(state->project, workspace->setup.project)) {
        const char *other = in_output(workspace, path_join(workspace->arena, state->project, MANIFEST_NAME));
        if (file_exists(other) && file_stamp(other) != file_stamp(MANIFEST_NAME)) {
            diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = MANIFEST_NAME},
                     "'%s' is the output folder of '%s'; choose another 'output', or run 'kiln clean' there",
                     workspace->project.output, file_real_path(workspace->arena, other));
            return false;
        }
        state_load(workspace->arena, "", state);
    }
    state->project = workspace->setup.project;
    return true;
}

bool workspace_open(Workspace *workspace) {
    if (!load_and_lock(workspace) || !find_setup(workspace))
        return false;
    state_load(workspace->arena, in_output(workspace, STATE_FILE), &workspace->state);
    return check_owner(workspace);
}

bool workspace_is_settled(Workspace *workspace) {
    State *state = &workspace->state;
    Hash identity = kiln_identity();
    const char *search_path = environment_value(workspace->arena, "PATH");
    Buffer record = {.arena = workspace->arena};
    put_hash(&record, identity);
    put_text(&record, workspace->setup.program);
    put_text(&record, workspace->overrides.profile ? workspace->overrides.profile : "");
    put_text(&record, workspace->overrides.output ? workspace->overrides.output : "");
    put_text(&record, search_path ? search_path : "");
    workspace->surroundings = hash_bytes(buffer_bytes(&record));
    bool differs = state_refresh(state);
    if (!hash_equal(identity, state->identity)) {
        state->identity = identity;
        state->identity_changed_at = state->clock;
    }
    return !differs && hash_equal(state->settled, workspace->surroundings);
}

static void remove_empty_folders(Arena *arena, const char *file, const char *kept) {
    for (const char *folder = path_folder(arena, file); !text_equal(folder, kept) && folder_remove(folder) == 0;)
        folder = path_folder(arena, folder);
}

// Outputs lie at least two folders deep, in TARGET/SHADER. Folders above the project's output folder stay.
static bool remove_outputs(Workspace *workspace, JobRecord *record) {
    Arena arena = {0};
    const TrackedFile *files = workspace->state.files.items;
    const char *output = files[record->output].path, *reflection = files[record->reflection].path;
    file_remove(temporary_path(&arena, output));
    file_remove(temporary_path(&arena, reflection));
    int reflection_error = file_remove(reflection), error = file_remove(output);
    bool is_gone = (error == UV_ENOENT || error == UV_ENOTDIR || check(workspace, error, "remove", output)) &&
                   (reflection_error == UV_ENOENT || reflection_error == UV_ENOTDIR ||
                    check(workspace, reflection_error, "remove", reflection));
    remove_empty_folders(&arena, output, workspace->project.output);
    arena_free(&arena);
    record->is_forgotten = is_gone;
    workspace->state.is_unsaved = true;
    return error == 0;
}

// Returns whether the plan has an output that the state did not.
static bool match_jobs_with_records(Workspace *workspace) {
    State *state = &workspace->state;
    const Plan *plan = &workspace->plan;
    uint32_t known_count = state->records.count;
    state_expect_jobs(state, plan->jobs.count);
    bool *is_wanted = NEW_ARRAY(workspace->arena, bool, known_count + plan->jobs.count);
    workspace->statuses = NEW_ARRAY(workspace->arena, JobStatus, plan->jobs.count);
    Arena scratch = {0};
    for (uint32_t i = 0; i < plan->jobs.count; i++, arena_reset(&scratch)) {
        const Job *job = &plan->jobs.items[i];
        workspace->statuses[i] = (JobStatus){state_record(state, job->output), job_hash(&scratch, job)};
        is_wanted[workspace->statuses[i].record] = true;
    }
    arena_free(&scratch);
    for (uint32_t i = 0; i < known_count; i++)
        if (!is_wanted[i])
            remove_outputs(workspace, &state->records.items[i]);
    return state->records.count > known_count;
}

static bool publish_plan_file(Workspace *workspace, const char *name, Bytes text) {
    const char *path = in_output(workspace, name);
    const char *temporary = in_output(workspace, STATE_FOLDER "/ninja.tmp");
    if (!check(workspace, file_publish(path, temporary, text), "write", path))
        return false;
    ARRAY_PUSH(workspace->arena, workspace->state.plan_inputs, (PlanInput){path, file_stamp(path)});
    return true;
}

// An output folder may be one that has another build system's build.ninja.
static bool is_foreign(const Workspace *workspace, const char *name, bool (*is_kilns)(Bytes text)) {
    Arena arena = {0};
    Bytes text;
    bool foreign =
        file_read(&arena, in_output(workspace, name), SIZE_MAX / 2, &text) == 0 && text.size && !is_kilns(text);
    arena_free(&arena);
    return foreign;
}

static bool write_ninja_files(Workspace *workspace) {
    Arena arena = {0};
    Bytes text = ninja_text(&arena, &workspace->plan, workspace->setup);
    const char *obstacle = NULL;
    if (!text.data)
        obstacle = "the path of Kiln or of the project has a line break, which Ninja cannot express";
    else if (is_foreign(workspace, NINJA_FILE, is_kilns_ninja_text))
        obstacle = "Kiln did not write this file, and will not replace it; remove it, or choose another 'output'";
    if (obstacle)
        diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = in_output(workspace, NINJA_FILE)},
                 "%s", obstacle);
    bool written = !obstacle && publish_plan_file(workspace, NINJA_RULES_FILE, ninja_rules()) &&
                   publish_plan_file(workspace, NINJA_FILE, text);
    arena_free(&arena);
    return written;
}

Verdict workspace_judge(const Workspace *workspace, uint32_t job) {
    return state_judge(&workspace->state, workspace->statuses[job].record, workspace->statuses[job].settings);
}

// A bit for each batch that has a stale job.
static unsigned stale_batches(const Workspace *workspace) {
    unsigned batches = 0;
    for (uint32_t job = 0; job < workspace->plan.jobs.count; job++)
        if (workspace_judge(workspace, job).staleness != FRESH)
            batches |= 1u << batch_of(workspace->plan.jobs.items[job].source);
    return batches;
}

static const char *stamp_path(const Workspace *workspace, uint32_t batch) {
    return in_output(workspace, batch_stamp(workspace->arena, batch));
}

void workspace_make_stamp(const Workspace *workspace, const char *name) {
    uv_file stamp = file_open(in_output(workspace, name), UV_FS_O_WRONLY | UV_FS_O_CREAT);
    if (stamp >= 0) // without it, Ninja only asks again
        file_close(stamp);
}

void workspace_mark_batch_done(const Workspace *workspace, uint32_t batch) {
    workspace_make_stamp(workspace, batch_stamp(workspace->arena, batch));
}

void workspace_mark_finished(Workspace *workspace) {
    workspace->is_finished = true;
    workspace_make_stamp(workspace, FINISH_STAMP);
}

static bool save(Workspace *workspace) {
    const char *path = in_output(workspace, STATE_FILE);
    return check(workspace, state_save(&workspace->state, path), "write", path);
}

bool workspace_plan(Workspace *workspace) {
    State *state = &workspace->state;
    state->settled = (Hash){0};
    if (!plan_make(workspace->arena, &workspace->project, &workspace->plan, workspace->diagnostics))
        return false;
    state->plan_inputs = workspace->plan.inputs;
    if (!write_ninja_files(workspace))
        return false;
    bool has_new_outputs = match_jobs_with_records(workspace);
    unsigned batches = stale_batches(workspace);
    for (uint32_t batch = 0; batch < BATCH_COUNT; batch++) {
        int error = batches >> batch & 1 ? file_remove(stamp_path(workspace, batch)) : 0;
        check(workspace, error == UV_ENOENT ? 0 : error, "remove", stamp_path(workspace, batch));
    }
    workspace->is_finished = false;
    if (workspace_needs_finishing(workspace))
        file_remove(in_output(workspace, FINISH_STAMP));
    else
        workspace_mark_finished(workspace);
    // An output is on record before it exists, so that not even a killed build leaves one that Kiln does not know.
    workspace->is_planned = !workspace->diagnostics->error_count && (!has_new_outputs || save(workspace));
    return workspace->is_planned;
}

bool workspace_close(Workspace *workspace) {
    State *state = &workspace->state;
    if (workspace->is_planned && workspace->is_finished && !stale_batches(workspace)) {
        state->settled = workspace->surroundings;
        state->is_unsaved = true;
    }
    bool saved = !workspace->is_planned || !state->is_unsaved || save(workspace);
    unlock(workspace);
    return saved;
}

uint32_t workspace_clean(Workspace *workspace) {
    uint32_t count = workspace_remove_finished(workspace);
    FOR_EACH(JobRecord, record, workspace->state.records)
        count += remove_outputs(workspace, record);
    if (workspace->diagnostics->error_count)
        return count; // the state stays, so that what is left is still known
    if (!is_foreign(workspace, NINJA_FILE, is_kilns_ninja_text))
        file_remove(in_output(workspace, NINJA_FILE));
    if (!is_foreign(workspace, USUAL_TRACE_FILE, is_kilns_trace))
        file_remove(in_output(workspace, USUAL_TRACE_FILE));
    farm_remove_files(workspace);
    for (uint32_t batch = 0; batch < BATCH_COUNT; batch++)
        file_remove(stamp_path(workspace, batch));
    static const char *const own_files[] = {NINJA_RULES_FILE,
                                            FINISH_STAMP,
                                            SERVER_TROUBLE_STAMP,
                                            STATE_FILE,
                                            STATE_FILE ".tmp",
                                            STATE_FOLDER "/ninja.tmp",
                                            STATE_FOLDER "/.ninja_log",
                                            STATE_FOLDER "/.ninja_deps",
                                            STATE_FOLDER "/.ninja_lock",
                                            LOCK_FILE};
    for (size_t i = 0; i < COUNT_OF(own_files); i++)
        file_remove(in_output(workspace, own_files[i]));
    folder_remove(in_output(workspace, STATE_FOLDER));
    folder_remove(workspace->project.output);
    return count;
}
