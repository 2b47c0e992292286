#include "pipeline/pipeline.h"

#include "base/files.h"
#include "pipeline/ninja/ninja.h"
#include "pipeline/options/option_checks.h"
#include "pipeline/outputs/destinations.h"
#include "pipeline/outputs/old_folders.h"
#include "pipeline/outputs/portable_names.h"
#include "pipeline/outputs/removal.h"

Pipeline pipeline_create(Arena *arena, Diagnostics *diagnostics, Overrides overrides) {
    return (Pipeline){.workspace = workspace_create(arena, diagnostics, overrides)};
}

static void leave_old_folders(Workspace *workspace) {
    const char *marker = in_output(workspace, CHOSEN_FOLDER_MARKER);
    if (workspace->project.is_output_overridden)
        make_marker(marker);
    else
        file_remove(marker);
    if (clean_old_folders(&workspace->project, workspace->diagnostics))
        state_refresh(&workspace->state); // a shader with an `output` of its own may have been in both states
    record_output_folders(&workspace->project, workspace->diagnostics);
}

static void keep_warnings(Workspace *workspace) {
    Buffer record = {.arena = workspace->arena};
    put_diagnostics(&record, workspace->diagnostics);
    if (workspace->diagnostics->list.count)
        workspace_publish(workspace, WARNINGS_FILE, record_seal(&record));
    else
        file_remove(in_output(workspace, WARNINGS_FILE));
}

void pipeline_repeat_warnings(Pipeline *pipeline) {
    Workspace *workspace = &pipeline->workspace;
    Bytes content = {0};
    file_read(workspace->arena, in_output(workspace, WARNINGS_FILE), SIZE_MAX / 2, &content);
    RecordReader reader = record_unseal(content);
    take_diagnostics(&reader, workspace->diagnostics);
}

// After an error the sources are inputs of the plan, so that a watcher tries again when one is saved.
static bool has_sound_options(Pipeline *pipeline) {
    Workspace *workspace = &pipeline->workspace;
    pipeline->option_inputs = check_options(workspace, WARN_OF_ALL_OPTIONS);
    if (!workspace->diagnostics->error_count)
        return true;
    FOR_EACH(const Dependency, input, pipeline->option_inputs)
        ARRAY_PUSH(workspace->arena, workspace->plan.inputs, (PlanInput){input->path, input->seen.stamp});
    return false;
}

// A file may have been saved after that check and before its jobs ran.
static bool options_are_checked(Pipeline *pipeline) {
    FOR_EACH(const Dependency, input, pipeline->option_inputs) {
        const TrackedFile *file = state_find_file(&pipeline->workspace.state, input->path);
        if (file && !hash_equal(file->seen.hash, input->seen.hash))
            return false;
    }
    return true;
}

bool pipeline_plan(Pipeline *pipeline) {
    Workspace *workspace = &pipeline->workspace;
    if (!workspace_make_plan(workspace))
        return false;
    make_marker(in_output(workspace, UNSAVED_MARKER));
    adopt_unrecorded_outputs(workspace);
    workspace_match_jobs(workspace);
    pipeline->finishing = finishing_create(workspace);
    if (check_portable_names(workspace) && check_destinations(workspace) && ninja_check_destination(workspace) &&
        has_sound_options(pipeline)) {
        keep_warnings(workspace);
        leave_old_folders(workspace);
        remove_old_outputs(workspace);
    }
    workspace->is_planned = !workspace->diagnostics->error_count;
    if (!workspace->is_planned && !workspace->was_interrupted)
        file_remove(in_output(workspace, UNSAVED_MARKER));
    return workspace->is_planned;
}

bool pipeline_save(Pipeline *pipeline) {
    Workspace *workspace = &pipeline->workspace;
    if (!workspace->lock.is_held || !workspace->is_planned)
        return true;
    // Most of a watcher's rebuilds leave the graph as it was, and must not take time in proportion to the project.
    bool may_differ = workspace->state.saving == SAVE_WHOLE || workspace->state.has_new_inputs;
    bool is_updated = !may_differ || ninja_update(workspace, &pipeline->finishing, pipeline->is_under_ninja);
    bool is_complete = is_updated && pipeline->finishing.is_done && options_are_checked(pipeline);
    return workspace_save(workspace, is_complete) && is_updated;
}

bool pipeline_close(Pipeline *pipeline) {
    bool is_saved = pipeline_save(pipeline);
    workspace_unlock(&pipeline->workspace);
    return is_saved;
}
