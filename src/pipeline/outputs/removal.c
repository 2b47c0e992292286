#include "pipeline/outputs/removal.h"

#include "base/files.h"
#include "base/path.h"
#include "pipeline/finish/finish_log.h"
#include "pipeline/ninja/build_file.h"
#include "pipeline/outputs/claims.h"
#include "pipeline/schedule/trace.h"
#include "platform/platform.h"

// A module is written after its reflection, so one without that is somebody else's.
static void adopt(State *state, JobRecord *record) {
    const TrackedFile *output = &state->files.items[record->output],
                      *reflection = &state->files.items[record->reflection];
    remove_temporary(output->path);
    remove_temporary(reflection->path);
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
    OutputClaims claims = read_claims(workspace, workspace->arena);
    FOR_EACH(const char *, path, claims.artifacts)
        remove_temporary(*path);
    Strings outputs = claimed_outputs(workspace, workspace->arena);
    FOR_EACH(const char *, path, outputs) {
        uint32_t known_count = state->records.count, index = state_record(state, *path);
        if (index >= known_count) {
            state_look(state, state->records.items[index].output);
            state_look(state, state->records.items[index].reflection);
        }
    }
    FOR_EACH(JobRecord, record, state->records)
        adopt(state, record);
    remove_temporary(in_output(workspace, NINJA_FILE));
    remove_temporary(in_output(workspace, USUAL_TRACE_FILE));
    state->saving = SAVE_WHOLE;
}

// Returns whether there was a file.
static bool remove_file(Workspace *workspace, const char *path) {
    int error = file_remove(path);
    return error != UV_ENOENT && error != UV_ENOTDIR && workspace_check(workspace, error, "remove", path);
}

static bool is_in_target_folder(Arena *arena, const char *folder) {
    Strings names = text_split(arena, folder, "/");
    FOR_EACH(const char *, name, names)
        if (target_find(*name))
            return true;
    return false;
}

// Kiln makes TARGET/SHADER and what is below. A folder above may be the user's.
static void remove_empty_folders(const Workspace *workspace, const char *output) {
    Arena arena = {0};
    for (const char *folder = path_folder(&arena, output);
         !text_equal(folder, workspace->project.output) && is_in_target_folder(&arena, folder);
         folder = path_folder(&arena, folder)) {
        int error = folder_remove(folder);
        if (error && error != UV_ENOENT) // a kill may have come between making one and the next
            break;
    }
    arena_free(&arena);
}

static bool remove_if_unchanged(Workspace *workspace, uint32_t index, Hash written) {
    const TrackedFile *file = &workspace->state.files.items[index];
    return !hash_equal(written, (Hash){0}) && hash_equal(file->seen.hash, written) &&
           remove_file(workspace, file->path);
}

// The reflection goes last, since it is what marks the module as Kiln's.
static bool remove_outputs(Workspace *workspace, JobRecord *record) {
    bool is_removed = remove_if_unchanged(workspace, record->output, record->written_output);
    remove_if_unchanged(workspace, record->reflection, record->written_reflection);
    remove_empty_folders(workspace, workspace->state.files.items[record->output].path);
    record->is_forgotten = true;
    return is_removed;
}

// A copy of a checkout has the original's records, also of the outputs that lie outside both. Those stay.
static Map places_of_other_projects(const Workspace *workspace, RealPaths *paths, Strings folders) {
    Map places = {.arena = paths->known.arena};
    FOR_EACH(const char *, folder, folders) {
        ForeignClaims claims = foreign_claims(workspace, paths, *folder);
        FOR_EACH(const ForeignClaim, claim, claims)
            map_entry_in_place(&places, bytes_of(claim->place))->value = paths;
    }
    return places;
}

// Whether a link takes the file out of the project and of all its output folders. No build would have written there.
static bool is_linked_away(const Workspace *workspace, RealPaths *paths, Strings side_folders, const char *path) {
    const char *folder = path_folder(paths->known.arena, path), *real = real_path(paths, folder);
    bool is_inside = path_below(real_path(paths, "."), real), leaves = false;
    for (uint32_t i = 0; i <= side_folders.count && !is_inside; i++) {
        const char *output = i < side_folders.count ? side_folders.items[i] : workspace->project.output;
        is_inside = path_below(real_path(paths, output), real);
        leaves |= leaves_through_link(paths, output, folder);
    }
    return leaves && !is_inside;
}

// `is_wanted` has a flag for each record, or is NULL if none is. Returns how many modules went.
static uint32_t remove_unwanted_outputs(Workspace *workspace, const bool *is_wanted) {
    Arena arena = {0};
    RealPaths paths = real_paths_create(&arena);
    Map taken = {0};
    Strings folders = {0};
    State *state = &workspace->state;
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->records.count; i++) {
        JobRecord *record = &state->records.items[i];
        if (is_wanted && is_wanted[i])
            continue;
        if (!taken.arena) {
            folders = read_claims(workspace, &arena).side_folders;
            taken = places_of_other_projects(workspace, &paths, folders);
        }
        const char *output = state->files.items[record->output].path;
        if ((taken.count && map_get(&taken, bytes_of(place_of(&paths, output)))) ||
            is_linked_away(workspace, &paths, folders, output))
            record->is_forgotten = true;
        else
            count += remove_outputs(workspace, record);
    }
    arena_free(&arena);
    return count;
}

// The finish log names them too, in case the claims are damaged.
static Strings earlier_artifacts(const Workspace *workspace, Arena *arena) {
    Strings paths = read_claims(workspace, arena).artifacts;
    FinishLog log = finish_log_load(arena, in_output(workspace, FINISH_LOG_FILE));
    FOR_EACH(const WrittenArtifact, written, log.written)
        ARRAY_PUSH(arena, paths, in_output(workspace, written->name));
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

static uint32_t remove_artifacts(Workspace *workspace, Strings paths) {
    uint32_t count = 0;
    RealPaths real = real_paths_create(workspace->arena);
    FOR_EACH(const char *, path, paths)
        count += file_passes(*path, is_kilns_artifact) && !is_linked_away(workspace, &real, (Strings){0}, *path) &&
                 remove_file(workspace, *path);
    if (count)
        folder_remove(in_output(workspace, HEADER_FOLDER));
    return count;
}

// Returns the paths that stay claimed: the plan's, and those that another profile has written and still asks for.
static Strings remove_old_artifacts(Workspace *workspace, Arena *arena) {
    Strings claimed = {0};
    FOR_EACH(Artifact *, artifact, workspace->artifacts)
        ARRAY_PUSH(arena, claimed, (*artifact)->path);
    Strings left = without(arena, earlier_artifacts(workspace, arena), claimed);
    if (!left.count)
        return claimed;
    Strings unwanted = without(arena, left, artifacts_of_other_profiles(arena, &workspace->project));
    remove_artifacts(workspace, unwanted);
    strings_append(arena, &claimed, without(arena, left, unwanted));
    return claimed;
}

void remove_old_outputs(Workspace *workspace) {
    Arena arena = {0};
    State *state = &workspace->state;
    bool *is_wanted = NEW_ARRAY(&arena, bool, state->records.count);
    for (uint32_t job = 0; job < workspace->plan.jobs.count; job++)
        is_wanted[workspace->statuses[job].record] = true;
    remove_unwanted_outputs(workspace, is_wanted);
    Strings artifacts = remove_old_artifacts(workspace, &arena);
    if (!workspace->diagnostics->error_count) // or what is left must stay claimed
        write_claims(workspace, &arena, artifacts);
    arena_free(&arena);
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
    uint32_t count = remove_artifacts(workspace, earlier_artifacts(workspace, workspace->arena));
    count += remove_unwanted_outputs(workspace, NULL);
    if (workspace->diagnostics->error_count)
        return count; // the state stays, so that what is left is still known
    remove_side_claims(workspace, workspace->arena, (Strings){0});
    remove_own_files(workspace);
    bool was_made = file_remove(in_output(workspace, MADE_FOLDER_STAMP)) == 0;
    file_remove(in_output(workspace, LOCK_FILE));
    folder_remove(in_output(workspace, STATE_FOLDER));
    if (was_made)
        folder_remove(workspace->project.output);
    return count;
}
