#include "pipeline/outputs/old_folders.h"

#include "base/files.h"
#include "base/path.h"
#include "pipeline/outputs/claims.h"
#include "pipeline/outputs/removal.h"

static bool is_in_use(RealPaths *paths, const Project *project, const char *folder) {
    Arena *arena = paths->known.arena;
    Strings profiles = project_profiles(arena, project);
    FOR_EACH(const char *, profile, profiles)
        if (text_equal(real_path(paths, project_with_profile(arena, project, *profile).output),
                       real_path(paths, folder)))
            return true;
    return file_exists(path_join(arena, folder, CHOSEN_FOLDER_MARKER));
}

// A folder that is busy, or has become another project's, is left alone.
static uint32_t clean_folder(Arena *arena, const Project *project, const char *folder, Diagnostics *diagnostics) {
    Diagnostics ignored = {.arena = arena};
    Workspace old = workspace_create(arena, &ignored, (Overrides){project->profile, .output = folder});
    uint32_t count = 0;
    if (workspace_open(&old, LOCK_DO_NOT_WAIT) && read_claims(&old, arena).is_valid) {
        old.diagnostics = diagnostics;
        count = workspace_clean(&old);
    }
    workspace_unlock(&old);
    return count;
}

uint32_t clean_old_folders(const Project *project, Diagnostics *diagnostics) {
    Arena arena = {0};
    RealPaths paths = real_paths_create(&arena);
    Strings folders = project->is_output_overridden ? (Strings){0} : recorded_output_folders(&arena, project);
    uint32_t count = 0;
    FOR_EACH(const char *, folder, folders)
        if (file_exists(path_join(&arena, *folder, CLAIMS_FILE)) && !is_in_use(&paths, project, *folder))
            count += clean_folder(&arena, project, *folder, diagnostics);
    arena_free(&arena);
    return count;
}

static bool is_kilns_list(Bytes text) {
    return text_starts_with(text.data, FOLDER_LIST_FIRST_LINE);
}

// Failures are ignored: where the sources are read-only, so is the manifest, and its `output` cannot change.
void record_output_folders(const Project *project, Diagnostics *diagnostics) {
    if (project->is_output_overridden)
        return;
    Arena *arena = diagnostics->arena;
    Strings folders = recorded_output_folders(arena, project);
    strings_add_once(arena, &folders, project->output);
    Buffer lines = {.arena = arena};
    FOR_EACH(const char *, folder, folders)
        if (!text_equal(*folder, project->built_in_output) && file_exists(path_join(arena, *folder, LOCK_FILE)))
            buffer_format(&lines, "%s\n", *folder);
    Bytes old = {0};
    file_read(arena, FOLDER_LIST_FILE, SIZE_MAX / 2, &old);
    bool is_foreign = old.size && !is_kilns_list(old) && !bytes_equal(old, buffer_bytes(&lines));
    if (is_foreign && lines.size) {
        diagnose(diagnostics, KILN_SEVERITY_WARNING, (KilnLocation){.file = FOLDER_LIST_FILE},
                 "Kiln did not write this file, so it cannot note there that '%s' is in use; move it away",
                 project->output);
    } else if (lines.size) {
        file_publish(FOLDER_LIST_FILE, bytes_of(text_format(arena, FOLDER_LIST_FIRST_LINE "\n%s", lines.data)));
    } else if (!is_foreign) {
        remove_temporary(FOLDER_LIST_FILE);
        file_remove(FOLDER_LIST_FILE);
    }
}
