#include "pipeline/removal.h"

#include "base/files.h"
#include "base/path.h"
#include "base/platform.h"
#include "pipeline/claims.h"
#include "pipeline/ledger.h"
#include "pipeline/trace.h"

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

void adopt_stray_outputs(Workspace *workspace) {
    State *state = &workspace->state;
    if (!workspace->was_interrupted && state->is_whole)
        return;
    Claims claims = read_claims(workspace, workspace->arena);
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

// The reflection goes last, as it came first.
static bool remove_outputs(Workspace *workspace, JobRecord *record) {
    bool is_removed = remove_if_unchanged(workspace, record->output, record->written_output);
    remove_if_unchanged(workspace, record->reflection, record->written_reflection);
    remove_empty_folders(workspace, workspace->state.files.items[record->output].path);
    record->is_forgotten = true;
    return is_removed;
}

// A copy of a checkout has the original's records, also of the outputs that lie outside both. Those stay.
static Map places_of_other_projects(const Workspace *workspace, RealPaths *paths) {
    Map places = {.arena = paths->known.arena};
    Strings folders = read_claims(workspace, places.arena).side_folders;
    FOR_EACH(const char *, folder, folders) {
        ForeignClaims claims = foreign_claims(workspace, paths, *folder);
        FOR_EACH(const ForeignClaim, claim, claims)
            map_entry_in_place(&places, bytes_of(claim->place))->value = paths;
    }
    return places;
}

// `is_wanted` has a flag for each record, or is NULL if none is. Returns how many modules went.
static uint32_t remove_unwanted_outputs(Workspace *workspace, const bool *is_wanted) {
    Arena arena = {0};
    RealPaths paths = {.known.arena = &arena};
    Map taken = {0};
    State *state = &workspace->state;
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->records.count; i++) {
        JobRecord *record = &state->records.items[i];
        if (is_wanted && is_wanted[i])
            continue;
        taken = taken.arena ? taken : places_of_other_projects(workspace, &paths);
        if (taken.count && map_get(&taken, bytes_of(place_of(&paths, state->files.items[record->output].path))))
            record->is_forgotten = true;
        else
            count += remove_outputs(workspace, record);
    }
    arena_free(&arena);
    return count;
}

// The ledger names them too, in case the claims are damaged.
static Strings earlier_artifacts(const Workspace *workspace, Arena *arena) {
    Strings paths = read_claims(workspace, arena).artifacts;
    Ledger ledger = ledger_load(arena, in_output(workspace, LEDGER_FILE));
    FOR_EACH(const Written, written, ledger.written)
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
    FOR_EACH(const char *, path, paths)
        count += file_passes(*path, is_kilns_artifact) && remove_file(workspace, *path);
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

static void remove_own_files(Workspace *workspace) {
    static const char *const names[] = {STATE_FOLDER "/.ninja_log",
                                        STATE_FOLDER "/.ninja_deps",
                                        STATE_FOLDER "/.ninja_lock",
                                        NINJA_RULES_FILE,
                                        FINISH_STAMP,
                                        SERVER_TROUBLE_STAMP,
                                        CHOSEN_FOLDER_STAMP,
                                        LEDGER_FILE,
                                        WARNINGS_FILE,
                                        CLAIMS_FILE,
                                        STATE_FILE,
                                        UNSAVED_STAMP};
    if (file_passes(in_output(workspace, NINJA_FILE), is_kilns_ninja_text))
        remove_file(workspace, in_output(workspace, NINJA_FILE));
    if (file_passes(in_output(workspace, USUAL_TRACE_FILE), is_kilns_trace))
        remove_file(workspace, in_output(workspace, USUAL_TRACE_FILE));
    folder_remove_with_files(in_output(workspace, FARM_FOLDER));
    remove_dead_watchers_socket(workspace);
    for (uint32_t batch = 0; batch < BATCH_COUNT; batch++)
        file_remove(in_output(workspace, batch_stamp(workspace->arena, batch)));
    for (size_t i = 0; i < COUNT_OF(names) && !workspace->diagnostics->error_count; i++) {
        remove_temporary(in_output(workspace, names[i]));
        remove_file(workspace, in_output(workspace, names[i]));
    }
}

uint32_t workspace_clean(Workspace *workspace) {
    state_refresh(&workspace->state);
    adopt_stray_outputs(workspace);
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
