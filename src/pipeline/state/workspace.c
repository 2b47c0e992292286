#include "pipeline/state/workspace.h"

#include "base/files.h"
#include "base/path.h"
#include "base/programs.h"
#include "pipeline/state/identity.h"
#include "pipeline/state/state_file.h"

Workspace workspace_create(Arena *arena, Diagnostics *diagnostics, Overrides overrides) {
    return (Workspace){.arena = arena, .diagnostics = diagnostics, .overrides = overrides};
}

const char *in_output(const Workspace *workspace, const char *name) {
    return path_join(workspace->arena, workspace->project.output, name);
}

bool is_output_folder(const Workspace *workspace, const char *folder) {
    return text_equal(folder, workspace->project.output) ||
           file_is_at(workspace->lock.file, path_join(workspace->arena, folder, LOCK_FILE));
}

bool workspace_check(Workspace *workspace, int error, const char *action, const char *path) {
    if (error < 0)
        diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = path}, "cannot %s it: %s", action,
                 uv_strerror(error));
    return error >= 0;
}

// The folder itself may be anywhere, since the user has named it.
bool check_link(const Workspace *workspace, RealPaths *paths, const char *folder, const char *path) {
    const char *real = real_path(paths, path);
    if (path_below(real_path(paths, folder), real) || path_below(real_path(paths, "."), real))
        return true;
    diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = path},
             "a link leads this out of the project, to '%s'; remove the link, or set 'output'", real);
    return false;
}

bool workspace_publish(Workspace *workspace, const char *name, Bytes content) {
    const char *path = in_output(workspace, name);
    if (!workspace_check(workspace, file_publish(path, content), "write", path))
        return false;
    ARRAY_PUSH(workspace->arena, workspace->state.plan_inputs, (PlanInput){path, file_stamp(path)});
    return true;
}

static bool load_and_lock(Workspace *workspace, LockWait wait) {
    Arena *arena = workspace->arena;
    Project *project = &workspace->project;
    if (!project_load(arena, workspace->overrides, project, workspace->diagnostics))
        return false;
    const char *path = in_output(workspace, LOCK_FILE);
    RealPaths paths = real_paths_create(arena);
    if (!check_link(workspace, &paths, project->output, path) ||
        !workspace_check(workspace, folder_lock_take(&workspace->lock, arena, project->output, wait), "create", path) ||
        !workspace->lock.is_held)
        return false;
    if (!workspace->lock.was_contended || file_stamp(MANIFEST_NAME) == project->manifest_input.stamp)
        return true;
    folder_lock_release(&workspace->lock); // the manifest was edited during the wait
    return load_and_lock(workspace, LOCK_WAIT_QUIETLY);
}

// Two projects in one folder would each remove the other's outputs as leftovers. If the state's project has moved
// away, its paths now mean other files, so the state is dropped. `way` leads from the output folder to this project.
static bool check_owner(Workspace *workspace, const char *way) {
    State *state = &workspace->state;
    if (*state->project && !text_equal(state->project, way)) {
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
    state->project = way;
    state->folder = workspace->project.output;
    return true;
}

bool workspace_open(Workspace *workspace, LockWait wait) {
    if (!load_and_lock(workspace, wait))
        return false;
    Arena *arena = workspace->arena;
    char program[4096];
    size_t size = sizeof program;
    const char *output = file_real_path(arena, workspace->project.output), *here = file_real_path(arena, ".");
    if (!workspace_check(workspace, output && here ? uv_exepath(program, &size) : UV_ENOENT, "find", "kiln"))
        return false;
    workspace->program = text_copy(arena, program);
    state_load(arena, in_output(workspace, STATE_FILE), &workspace->state);
    workspace->was_interrupted = file_exists(in_output(workspace, UNSAVED_MARKER));
    return check_owner(workspace, path_relative(arena, output, here));
}

bool workspace_is_busy(const Workspace *workspace) {
    return workspace->lock.was_contended && !workspace->lock.is_held;
}

void workspace_unlock(Workspace *workspace) {
    if (workspace->lock.is_held)
        workspace->state_stamp = file_stamp(in_output(workspace, STATE_FILE));
    folder_lock_release(&workspace->lock);
}

bool workspace_resume(Workspace *workspace) {
    if (!folder_lock_try(&workspace->lock, workspace->arena, workspace->project.output))
        return false;
    const char *unsaved = in_output(workspace, UNSAVED_MARKER);
    if (file_stamp(in_output(workspace, STATE_FILE)) == workspace->state_stamp && !file_exists(unsaved))
        make_marker(unsaved);
    else
        folder_lock_release(&workspace->lock);
    return workspace->lock.is_held;
}

bool workspace_refresh(Workspace *workspace) {
    State *state = &workspace->state;
    Hash identity = kiln_identity();
    Buffer record = {.arena = workspace->arena};
    put_hash(&record, identity);
    put_text(&record, workspace->program);
    put_optional_text(&record, workspace->overrides.profile);
    put_optional_text(&record, workspace->overrides.output);
    put_optional_text(&record, environment_value(workspace->arena, "PATH"));
    workspace->environment = hash_bytes(buffer_bytes(&record));
    bool differs = state_refresh(state);
    if (!hash_equal(identity, state->identity)) {
        state->identity = identity;
        state->identity_changed_at = state->clock;
    }
    return !differs && state->is_whole && !workspace->was_interrupted &&
           hash_equal(state->fresh_environment, workspace->environment);
}

bool workspace_make_plan(Workspace *workspace) {
    State *state = &workspace->state;
    PragmaMemory memory = state_pragma_memory(state);
    if (!plan_make(workspace->arena, &workspace->project, &memory, &workspace->plan, workspace->diagnostics))
        return false;
    state->fresh_environment = (Hash){0};
    state->saving = SAVE_WHOLE;
    state->plan_inputs = workspace->plan.inputs;
    workspace->artifacts = find_artifacts(workspace->arena, &workspace->plan, workspace->project.output);
    return true;
}

void workspace_match_jobs(Workspace *workspace) {
    State *state = &workspace->state;
    const Plan *plan = &workspace->plan;
    state_expect_jobs(state, plan->jobs.count);
    workspace->statuses = NEW_ARRAY(workspace->arena, JobStatus, plan->jobs.count);
    Arena scratch = {0};
    for (uint32_t i = 0; i < plan->jobs.count; i++, arena_reset(&scratch)) {
        const Job *job = &plan->jobs.items[i];
        workspace->statuses[i] = (JobStatus){state_record(state, job_files(job)), job_hash(&scratch, job)};
    }
    arena_free(&scratch);
}

Verdict workspace_judge(const Workspace *workspace, uint32_t job) {
    return state_judge(&workspace->state, workspace->statuses[job].record, workspace->statuses[job].settings);
}

bool workspace_save(Workspace *workspace, bool is_complete) {
    State *state = &workspace->state;
    const char *path = in_output(workspace, STATE_FILE);
    // Appended changes never say that all is fresh, since finding that out takes a look at every job.
    bool is_fresh = is_complete && state->saving == SAVE_WHOLE;
    for (uint32_t job = 0; is_fresh && job < workspace->plan.jobs.count; job++)
        is_fresh = !is_due(workspace_judge(workspace, job));
    state->fresh_environment = is_fresh ? workspace->environment : (Hash){0};
    if (!workspace_check(workspace, state_save(state, path), "write", path))
        return false;
    if (!workspace->has_unrecorded_outputs)
        file_remove(in_output(workspace, UNSAVED_MARKER));
    return true;
}
