#include "pipeline/old_folders.h"

#include "base/files.h"
#include "base/path.h"
#include "pipeline/claims.h"
#include "pipeline/removal.h"

static bool is_in_use(RealPaths *paths, const Project *project, const char *folder) {
    Arena *arena = paths->known.arena;
    Strings profiles = project_profiles(arena, project);
    FOR_EACH(const char *, profile, profiles)
        if (text_equal(real_path(paths, project_with_profile(arena, project, *profile).output),
                       real_path(paths, folder)))
            return true;
    return file_exists(path_join(arena, folder, CHOSEN_FOLDER_STAMP));
}

// A folder that is busy, or has become another project's, is left alone.
static uint32_t clean_folder(Arena *arena, const Project *project, const char *folder, Diagnostics *diagnostics) {
    Diagnostics unheard = {.arena = arena};
    Workspace old = {arena, &unheard, {project->profile, folder}, .never_waits = true};
    uint32_t count = 0;
    if (workspace_open(&old) && read_claims(&old, arena).is_valid) {
        old.diagnostics = diagnostics;
        count = workspace_clean(&old);
    }
    workspace_close(&old);
    return count;
}

uint32_t clean_old_folders(const Project *project, Diagnostics *diagnostics) {
    Arena arena = {0};
    RealPaths paths = {.known.arena = &arena};
    Strings folders = project->is_output_overridden ? (Strings){0} : recorded_output_folders(&arena, project);
    uint32_t count = 0;
    FOR_EACH(const char *, folder, folders)
        if (file_exists(path_join(&arena, *folder, CLAIMS_FILE)) && !is_in_use(&paths, project, *folder))
            count += clean_folder(&arena, project, *folder, diagnostics);
    arena_free(&arena);
    return count;
}

void record_output_folders(Arena *arena, const Project *project) {
    if (project->is_output_overridden)
        return;
    Strings folders = recorded_output_folders(arena, project);
    strings_add_once(arena, &folders, project->output);
    Buffer text = {.arena = arena};
    FOR_EACH(const char *, folder, folders)
        if (!text_equal(*folder, project->built_in_output) && file_exists(path_join(arena, *folder, LOCK_FILE)))
            buffer_format(&text, "%s\n", *folder);
    if (text.size) { // where the sources are read-only, so is the manifest, and a failure costs nothing
        file_publish(FOLDER_LIST_FILE, buffer_bytes(&text));
    } else {
        remove_temporary(FOLDER_LIST_FILE);
        file_remove(FOLDER_LIST_FILE);
    }
}
