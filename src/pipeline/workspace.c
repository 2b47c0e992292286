#include "pipeline/workspace.h"

#include "base/files.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/programs.h"
#include "pipeline/destinations.h"
#include "pipeline/identity.h"
#include "pipeline/old_folders.h"
#include "pipeline/removal.h"
#include "pipeline/state_file.h"

#include <stdio.h>

const char *in_output(const Workspace *workspace, const char *name) {
    return path_join(workspace->arena, workspace->project.output, name);
}

bool workspace_check(Workspace *workspace, int error, const char *action, const char *path) {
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

static bool open_lock(Workspace *workspace) {
    const char *path = in_output(workspace, LOCK_FILE);
    if (!check_link(workspace, &(RealPaths){.known.arena = workspace->arena}, workspace->project.output, path))
        return false;
    bool is_new = !is_folder(workspace->project.output);
    workspace->lock = file_open(path, UV_FS_O_RDWR | UV_FS_O_CREAT);
    workspace->is_locked = workspace_check(workspace, workspace->lock, "create", path);
    if (workspace->is_locked && is_new)
        workspace_make_stamp(workspace, MADE_FOLDER_STAMP);
    return workspace->is_locked;
}

// While this one waited, the manifest may have been edited, or `kiln clean` may have removed the lock's file.
static bool load_and_lock(Workspace *workspace) {
    for (bool has_waited = false;; unlock(workspace)) {
        if (!project_load(workspace->arena, workspace->overrides, &workspace->project, workspace->diagnostics) ||
            !open_lock(workspace))
            return false;
        bool is_free = platform_lock(workspace->lock, false);
        workspace->is_busy = !is_free && workspace->never_waits;
        if (workspace->is_busy)
            return false;
        if (!is_free && !has_waited && !workspace->waits_quietly)
            fprintf(stderr, "kiln: waiting for another build in %s\n", workspace->project.output);
        has_waited |= !is_free;
        if (!is_free)
            platform_lock(workspace->lock, true);
        if (file_is_at(workspace->lock, in_output(workspace, LOCK_FILE)) &&
            (is_free || file_stamp(MANIFEST_NAME) == workspace->project.manifest_input.stamp))
            return true;
    }
}

bool workspace_resume(Workspace *workspace) {
    uv_file lock = file_open(in_output(workspace, LOCK_FILE), UV_FS_O_RDWR);
    workspace->is_busy = lock >= 0 && !platform_lock(lock, false);
    workspace->is_locked = lock >= 0 && !workspace->is_busy &&
                           file_stamp(in_output(workspace, STATE_FILE)) == workspace->state_stamp &&
                           !file_exists(in_output(workspace, UNSAVED_STAMP));
    if (workspace->is_locked) {
        workspace->lock = lock;
        workspace_make_stamp(workspace, UNSAVED_STAMP);
    } else if (lock >= 0) {
        file_close(lock);
    }
    return workspace->is_locked;
}

static bool find_setup(Workspace *workspace) {
    Arena *arena = workspace->arena;
    char program[4096];
    size_t size = sizeof program;
    const char *output = file_real_path(arena, workspace->project.output), *here = file_real_path(arena, ".");
    if (!workspace_check(workspace, output && here ? uv_exepath(program, &size) : UV_ENOENT, "find", "kiln"))
        return false;
    workspace->setup =
        (NinjaSetup){text_copy(arena, program), path_relative(arena, output, here), workspace->overrides};
    return true;
}

bool is_output_folder(const Workspace *workspace, const char *folder) {
    return text_equal(folder, workspace->project.output) ||
           file_is_at(workspace->lock, path_join(workspace->arena, folder, LOCK_FILE));
}

// Two projects in one folder would each take the other's outputs for leftovers. The state of a project that has moved
// away names paths that mean something else now.
static bool check_owner(Workspace *workspace) {
    State *state = &workspace->state;
    if (*state->project && !text_equal(state->project, workspace->setup.project)) {
        const char *other = in_output(workspace, path_join(workspace->arena, state->project, MANIFEST_NAME));
        if (file_exists(other) && file_stamp(in_output(workspace, state->project)) != file_stamp(".")) {
            diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = MANIFEST_NAME},
                     "'%s' is the output folder of '%s'; choose another 'output', or run 'kiln clean' there",
                     workspace->project.output, file_real_path(workspace->arena, other));
            return false;
        }
        *state = state_empty(workspace->arena);
    }
    if (!is_output_folder(workspace, state->folder))
        *state = state_empty(workspace->arena);
    state->project = workspace->setup.project;
    state->folder = workspace->project.output;
    return true;
}

bool workspace_open(Workspace *workspace) {
    if (!load_and_lock(workspace) || !find_setup(workspace))
        return false;
    state_load(workspace->arena, in_output(workspace, STATE_FILE), &workspace->state);
    workspace->was_interrupted = file_exists(in_output(workspace, UNSAVED_STAMP));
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
    return !differs && state->is_whole && !workspace->was_interrupted &&
           hash_equal(state->settled, workspace->surroundings);
}

static void match_jobs_with_records(Workspace *workspace) {
    State *state = &workspace->state;
    const Plan *plan = &workspace->plan;
    state_expect_jobs(state, plan->jobs.count);
    workspace->statuses = NEW_ARRAY(workspace->arena, JobStatus, plan->jobs.count);
    Arena scratch = {0};
    for (uint32_t i = 0; i < plan->jobs.count; i++, arena_reset(&scratch)) {
        const Job *job = &plan->jobs.items[i];
        workspace->statuses[i] = (JobStatus){state_record(state, job->output), job_hash(&scratch, job)};
    }
    arena_free(&scratch);
}

bool workspace_publish(Workspace *workspace, const char *name, Bytes content) {
    const char *path = in_output(workspace, name);
    if (!workspace_check(workspace, file_publish(path, content), "write", path))
        return false;
    ARRAY_PUSH(workspace->arena, workspace->state.plan_inputs, (PlanInput){path, file_stamp(path)});
    return true;
}

// An output folder may be one that has another build system's build.ninja.
static bool write_ninja_files(Workspace *workspace) {
    Arena arena = {0};
    Bytes text = ninja_text(&arena, &workspace->plan, workspace->setup);
    const char *path = in_output(workspace, NINJA_FILE), *obstacle = NULL;
    bool has_had_kilns = file_exists(in_output(workspace, NINJA_RULES_FILE));
    if (!text.data)
        obstacle = "the path of Kiln or of the project has a line break, which Ninja cannot express";
    else if (file_is_foreign(path, has_had_kilns ? is_kilns_or_no_ninja_text : is_kilns_ninja_text))
        obstacle = "Kiln did not write this file, and will not replace it; remove it, or choose another 'output'";
    if (obstacle)
        diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = path}, "%s", obstacle);
    bool written = !obstacle && workspace_publish(workspace, NINJA_RULES_FILE, ninja_rules()) &&
                   workspace_publish(workspace, NINJA_FILE, text);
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
        if (is_due(workspace_judge(workspace, job)))
            batches |= 1u << batch_of(workspace->plan.jobs.items[job].source);
    return batches;
}

void workspace_make_stamp(const Workspace *workspace, const char *name) {
    uv_file stamp = file_open(in_output(workspace, name), UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_NOFOLLOW);
    if (stamp >= 0) // without one, Kiln only does more, or removes less
        file_close(stamp);
}

void workspace_mark_batch_done(const Workspace *workspace, uint32_t batch) {
    workspace_make_stamp(workspace, batch_stamp(workspace->arena, batch));
}

void workspace_mark_finished(Workspace *workspace) {
    workspace->is_finished = true;
    workspace->finished_at = workspace->state.clock;
    workspace_make_stamp(workspace, FINISH_STAMP);
}

static void remove_stamps_of_what_is_due(Workspace *workspace) {
    unsigned batches = stale_batches(workspace);
    for (uint32_t batch = 0; batch < BATCH_COUNT; batch++) {
        const char *path = in_output(workspace, batch_stamp(workspace->arena, batch));
        int error = batches >> batch & 1 ? file_remove(path) : 0;
        workspace_check(workspace, error == UV_ENOENT ? 0 : error, "remove", path);
    }
    workspace->is_finished = false;
    if (workspace_needs_finishing(workspace))
        file_remove(in_output(workspace, FINISH_STAMP));
    else
        workspace_mark_finished(workspace);
}

bool workspace_needs_finishing(const Workspace *workspace) {
    return workspace->pairings.count || workspace->artifacts.count || file_exists(in_output(workspace, LEDGER_FILE));
}

static void leave_old_folders(Workspace *workspace) {
    if (workspace->project.is_output_overridden)
        workspace_make_stamp(workspace, CHOSEN_FOLDER_STAMP);
    else
        file_remove(in_output(workspace, CHOSEN_FOLDER_STAMP));
    if (clean_old_folders(&workspace->project, workspace->diagnostics))
        state_refresh(&workspace->state); // a shader with an `output` of its own may have been in both states
    record_output_folders(workspace->arena, &workspace->project);
}

// A build that needs no plan must not pass over what the plan leaves out.
static void keep_warnings(Workspace *workspace) {
    Buffer record = {.arena = workspace->arena};
    put_diagnostics(&record, workspace->diagnostics);
    if (workspace->diagnostics->list.count)
        workspace_publish(workspace, WARNINGS_FILE, record_seal(&record));
    else
        file_remove(in_output(workspace, WARNINGS_FILE));
}

void workspace_repeat_warnings(Workspace *workspace) {
    Bytes content = {0};
    file_read(workspace->arena, in_output(workspace, WARNINGS_FILE), SIZE_MAX / 2, &content);
    RecordReader reader = record_unseal(content);
    take_diagnostics(&reader, workspace->diagnostics);
}

bool workspace_plan(Workspace *workspace) {
    State *state = &workspace->state;
    if (!plan_make(workspace->arena, &workspace->project, &workspace->plan, workspace->diagnostics))
        return false;
    state->settled = (Hash){0};
    state->saving = SAVE_WHOLE;
    state->plan_inputs = workspace->plan.inputs;
    workspace->pairings = find_pairings(workspace->arena, &workspace->plan);
    workspace->artifacts = find_artifacts(workspace->arena, &workspace->plan, workspace->project.output);
    workspace_make_stamp(workspace, UNSAVED_STAMP);
    adopt_stray_outputs(workspace);
    match_jobs_with_records(workspace);
    if (check_destinations(workspace) && write_ninja_files(workspace)) {
        keep_warnings(workspace);
        leave_old_folders(workspace);
        remove_old_outputs(workspace);
        remove_stamps_of_what_is_due(workspace);
    }
    workspace->is_planned = !workspace->diagnostics->error_count;
    if (!workspace->is_planned && !workspace->was_interrupted)
        file_remove(in_output(workspace, UNSAVED_STAMP));
    return workspace->is_planned;
}

static bool save(Workspace *workspace) {
    State *state = &workspace->state;
    const char *path = in_output(workspace, STATE_FILE);
    // News never says that all is fresh, since finding that out takes a look at every job.
    bool is_settled = state->saving == SAVE_WHOLE && workspace->is_finished && !stale_batches(workspace);
    state->settled = is_settled ? workspace->surroundings : (Hash){0};
    if (!workspace_check(workspace, state_save(state, path), "write", path))
        return false;
    if (!workspace->has_strays)
        file_remove(in_output(workspace, UNSAVED_STAMP));
    return true;
}

bool workspace_close(Workspace *workspace) {
    bool saved = !workspace->is_locked || !workspace->is_planned || save(workspace);
    unlock(workspace);
    return saved;
}
