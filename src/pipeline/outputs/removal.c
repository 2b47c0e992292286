#include "pipeline/outputs/removal.h"

#include "base/files.h"
#include "base/path.h"
#include "container/container.h"
#include "pipeline/finish/finish_log.h"
#include "pipeline/ninja/build_file.h"
#include "pipeline/outputs/claims.h"
#include "pipeline/schedule/trace.h"
#include "platform/platform.h"
#include "project/own_targets.h"

// A module is written after its reflection, so one without that is somebody else's.
static void adopt(State *state, JobRecord *record) {
    const TrackedFile *output = &state->files.items[record->output],
                      *reflection = &state->files.items[record->reflection];
    remove_temporary(output->path);
    remove_temporary(reflection->path);
    const TrackedFile *pdb = has_pdb(record) ? &state->files.items[record->pdb] : NULL;
    if (pdb)
        remove_temporary(pdb->path);
    if (pdb && file_passes(pdb->path, is_debug_database))
        record->written_pdb = pdb->seen.hash;
    bool is_known = hash_equal(output->seen.hash, record->written_output) &&
                    hash_equal(reflection->seen.hash, record->written_reflection);
    if (is_known || !file_passes(reflection->path, is_kilns_reflection))
        return;
    record->written_output = output->seen.hash;
    record->written_reflection = reflection->seen.hash;
}

void adopt_unrecorded_outputs(Workspace *workspace) {
    State *state = &workspace->state;
    if (!workspace->was_interrupted && state->is_whole)
        return;
    OutputClaims claims = earlier_claims(workspace, workspace->arena);
    FOR_EACH(const char *, path, claims.artifacts)
        remove_temporary(*path);
    FOR_EACH(const JobFiles, files, claims.jobs) {
        uint32_t known_count = state->records.count, index = state_record(state, *files);
        if (index >= known_count) {
            state_look(state, state->records.items[index].output);
            state_look(state, state->records.items[index].reflection);
            if (files->pdb)
                state_look(state, state->records.items[index].pdb);
        }
    }
    FOR_EACH(JobRecord, record, state->records)
        adopt(state, record);
    remove_temporary(in_output(workspace, NINJA_FILE));
    remove_temporary(in_output(workspace, USUAL_TRACE_FILE));
    remove_temporary(in_output(workspace, USUAL_REPORT_FILE));
    state->saving = SAVE_WHOLE;
}

// Returns whether there was a file.
static bool remove_file(Workspace *workspace, const char *path) {
    int error = file_remove(path);
    return error != UV_ENOENT && error != UV_ENOTDIR && workspace_check(workspace, error, "remove", path);
}

typedef struct Remover {
    Workspace *workspace;
    Arena arena;
    RealPaths paths;
    Strings folders; // the side folders, and then the project's; filled on first use
    Map real_folders;
    Map taken; // the places of other projects' outputs
} Remover;

// A copy of a checkout has the original's records, also of the outputs that lie outside both. Those stay.
static void find_folders(Remover *remover) {
    Arena *arena = remover->taken.arena = &remover->arena;
    remover->paths = real_paths_create(arena);
    remover->folders = earlier_claims(remover->workspace, arena).side_folders;
    FOR_EACH(const char *, folder, remover->folders) {
        ForeignClaims claims = foreign_claims(remover->workspace, &remover->paths, *folder);
        FOR_EACH(const ForeignClaim, claim, claims)
            map_entry_in_place(&remover->taken, bytes_of(claim->place))->value = arena;
    }
    ARRAY_PUSH(arena, remover->folders, remover->workspace->project.output);
    remover->real_folders = real_folders(&remover->paths, remover->folders);
}

static bool is_below_output_folder(Remover *remover, const char *real) {
    for (const char *above; !text_equal(above = path_folder(&remover->arena, real), real); real = above)
        if (map_get(&remover->real_folders, bytes_of(above)))
            return true;
    return false;
}

// Whether a link takes the file out of the project and of all its output folders. No build would have written there.
static bool is_linked_away(Remover *remover, const char *path) {
    RealPaths *paths = &remover->paths;
    const char *folder = path_folder(&remover->arena, path), *real = real_path(paths, folder);
    bool is_inside = path_below(real_path(paths, "."), real) || is_below_output_folder(remover, real), leaves = false;
    for (uint32_t i = 0; i < remover->folders.count && !is_inside; i++) {
        is_inside = path_below(real_path(paths, remover->folders.items[i]), real);
        leaves |= leaves_through_link(paths, remover->folders.items[i], folder);
    }
    return leaves && !is_inside;
}

static bool may_remove(Remover *remover, const char *path) {
    if (!remover->folders.count)
        find_folders(remover);
    return !(remover->taken.count && map_get(&remover->taken, bytes_of(place_of(&remover->paths, path)))) &&
           !is_linked_away(remover, path);
}

// Kiln makes what is below an output folder. If that is no longer known, it has still made TARGET/SHADER.
static bool is_made_folder(Remover *remover, const char *folder) {
    const char *real = real_path(&remover->paths, folder);
    if (map_get(&remover->real_folders, bytes_of(real)))
        return false;
    if (is_below_output_folder(remover, real))
        return true;
    Strings names = text_split(&remover->arena, folder, "/");
    FOR_EACH(const char *, name, names)
        if (manifest_target(&remover->workspace->project.manifest, *name))
            return true;
    return false;
}

static void remove_empty_folders(Remover *remover, const char *path) {
    for (const char *folder = path_folder(&remover->arena, path); is_made_folder(remover, folder);
         folder = path_folder(&remover->arena, folder)) {
        int error = folder_remove(folder);
        if (error && error != UV_ENOENT) // a kill may have come between making one and the next
            break;
    }
}

static bool remove_if_unchanged(Remover *remover, uint32_t index, Hash written) {
    const TrackedFile *file = &remover->workspace->state.files.items[index];
    if (!may_remove(remover, file->path))
        return false;
    bool is_removed = !hash_equal(written, (Hash){0}) && hash_equal(file->seen.hash, written) &&
                      remove_file(remover->workspace, file->path);
    // A wildcard has passed over it as an output, and from the next plan on takes it for the user's.
    if (!is_removed && !hash_equal(file->seen.hash, (Hash){0}))
        ARRAY_PUSH(remover->workspace->arena, remover->workspace->state.plan_inputs,
                   (PlanInput){file->path, STAMP_UNSETTLED});
    remove_empty_folders(remover, file->path);
    return is_removed;
}

// `is_wanted` has a flag for each record, or is NULL if none is. Returns how many modules went. A reflection goes last,
// since it is what marks its module as Kiln's.
static uint32_t remove_unwanted_outputs(Remover *remover, const bool *is_wanted) {
    State *state = &remover->workspace->state;
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->records.count; i++) {
        JobRecord *record = &state->records.items[i];
        if (is_wanted && is_wanted[i])
            continue;
        count += remove_if_unchanged(remover, record->output, record->written_output);
        if (has_pdb(record))
            remove_if_unchanged(remover, record->pdb, record->written_pdb);
        remove_if_unchanged(remover, record->reflection, record->written_reflection);
        record->is_forgotten = true;
    }
    return count;
}

// The finish log names them too, in case the claims are damaged or the folder has moved.
static Strings earlier_artifacts(Remover *remover, const FinishLog *log) {
    Strings paths = earlier_claims(remover->workspace, &remover->arena).artifacts;
    FOR_EACH(const WrittenArtifact, written, log->written)
        if (written->name)
            ARRAY_PUSH(&remover->arena, paths, in_output(remover->workspace, written->name));
    return paths;
}

static Map set_of(Arena *arena, Strings paths) {
    Map set = {.arena = arena};
    FOR_EACH(const char *, path, paths)
        map_entry_in_place(&set, bytes_of(*path))->value = arena;
    return set;
}

static Strings without(Arena *arena, Strings paths, Strings others) {
    Map seen = set_of(arena, others);
    Strings rest = {0};
    FOR_EACH(const char *, path, paths) {
        MapEntry *entry = map_entry_in_place(&seen, bytes_of(*path));
        if (!entry->value)
            ARRAY_PUSH(arena, rest, *path);
        entry->value = arena;
    }
    return rest;
}

// The blob of a target of the user's own may start in any way.
static bool holds_artifact(const FinishLog *log, const char *path) {
    WrittenArtifact written = finish_log_find(log, path);
    return file_passes(path, is_kilns_artifact) ||
           (written.path && hash_equal(observe_query(path).hash, written.content.hash));
}

// The finish log may still name a path that has since become a job's.
static uint32_t remove_artifacts(Remover *remover, const FinishLog *log, Strings paths) {
    State *state = &remover->workspace->state;
    uint32_t count = 0, known_count = state->files.count;
    const bool *is_of_job = state_written_files(&remover->arena, state);
    FOR_EACH(const char *, path, paths) {
        uint32_t file = state_file(state, *path);
        if ((file < known_count && is_of_job[file]) || !may_remove(remover, *path))
            continue;
        count += holds_artifact(log, *path) && remove_file(remover->workspace, *path);
        remove_empty_folders(remover, *path);
    }
    return count;
}

// Returns the paths that stay claimed: the plan's, and those that another profile has written and still asks for.
static Strings remove_old_artifacts(Remover *remover) {
    Workspace *workspace = remover->workspace;
    Arena *arena = &remover->arena;
    FinishLog log = finish_log_load(arena, in_output(workspace, FINISH_LOG_FILE));
    Strings claimed = artifact_paths(arena, workspace->artifacts);
    Strings left = without(arena, earlier_artifacts(remover, &log), claimed);
    if (!left.count)
        return claimed;
    Strings unwanted = without(arena, left, artifacts_of_other_profiles(arena, &workspace->project));
    remove_artifacts(remover, &log, unwanted);
    strings_append(arena, &claimed, without(arena, left, unwanted));
    return claimed;
}

void remove_old_outputs(Workspace *workspace) {
    Remover remover = {.workspace = workspace};
    bool *is_wanted = NEW_ARRAY(&remover.arena, bool, workspace->state.records.count);
    for (uint32_t job = 0; job < workspace->plan.jobs.count; job++)
        is_wanted[workspace->statuses[job].record] = true;
    remove_unwanted_outputs(&remover, is_wanted);
    Strings artifacts = remove_old_artifacts(&remover);
    if (!workspace->diagnostics->error_count) // or what is left must stay claimed
        write_claims(workspace, &remover.arena, artifacts);
    arena_free(&remover.arena);
}

static void remove_dead_watchers_socket(const Workspace *workspace) {
    const char *path = in_output(workspace, USUAL_SOCKET SOCKET_LOCK_SUFFIX);
    uv_file lock = file_open(path, UV_FS_O_RDWR);
    if (lock < 0)
        return;
    if (platform_lock(lock, false)) {
        file_remove(in_output(workspace, USUAL_SOCKET));
        file_remove(path);
    }
    file_close(lock);
}

// Other projects' claims, a running watcher's socket, and the files that a clean removes last.
static bool outlasts_state(const char *name) {
    return text_starts_with(name, path_name(CLAIMS_FILE "-")) || text_starts_with(name, path_name(USUAL_SOCKET)) ||
           text_equal(name, path_name(LOCK_FILE)) || text_equal(name, path_name(MADE_FOLDER_STAMP)) ||
           text_equal(name, path_name(UNSAVED_MARKER));
}

static void remove_own_files(Workspace *workspace) {
    const char *ninja = in_output(workspace, NINJA_FILE), *trace = in_output(workspace, USUAL_TRACE_FILE);
    if (is_kilns_ninja_file(ninja))
        remove_file(workspace, ninja);
    if (file_passes(trace, is_kilns_trace))
        remove_file(workspace, trace);
    if (file_passes(in_output(workspace, USUAL_REPORT_FILE), is_kilns_report))
        remove_file(workspace, in_output(workspace, USUAL_REPORT_FILE));
    folder_remove_with_files(in_output(workspace, FARM_FOLDER));
    remove_dead_watchers_socket(workspace);
    const char *folder = in_output(workspace, STATE_FOLDER);
    Strings names = folder_names(workspace->arena, folder);
    FOR_EACH(const char *, name, names) {
        const char *path = path_join(workspace->arena, folder, *name);
        if (!outlasts_state(*name) && file_exists(path) && !workspace->diagnostics->error_count)
            remove_file(workspace, path);
    }
    if (!workspace->diagnostics->error_count)
        remove_file(workspace, in_output(workspace, UNSAVED_MARKER));
}

uint32_t workspace_clean(Workspace *workspace) {
    state_refresh(&workspace->state);
    adopt_unrecorded_outputs(workspace);
    Remover remover = {.workspace = workspace};
    FinishLog log = finish_log_load(&remover.arena, in_output(workspace, FINISH_LOG_FILE));
    uint32_t count = remove_artifacts(&remover, &log, earlier_artifacts(&remover, &log));
    count += remove_unwanted_outputs(&remover, NULL);
    arena_free(&remover.arena);
    if (workspace->diagnostics->error_count)
        return count; // the state stays, so that what is left is still known
    remove_side_claims(workspace, workspace->arena, (Strings){0});
    remove_own_files(workspace);
    bool was_made = file_remove(in_output(workspace, MADE_FOLDER_STAMP)) == 0;
    file_remove(in_output(workspace, LOCK_FILE));
    folder_lock_release(&workspace->lock); // on Windows the file may stay until then
    folder_remove(in_output(workspace, STATE_FOLDER));
    if (was_made)
        folder_remove(workspace->project.output);
    return count;
}
