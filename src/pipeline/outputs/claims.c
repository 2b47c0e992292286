#include "pipeline/outputs/claims.h"

#include "base/files.h"
#include "base/path.h"

OutputClaims read_claims(const Workspace *workspace, Arena *arena) {
    OutputClaims claims = claims_load(arena, in_output(workspace, CLAIMS_FILE));
    bool is_own = claims.is_valid && text_equal(claims.project, workspace->state.project) &&
                  is_output_folder(workspace, claims.folder);
    return is_own ? claims : (OutputClaims){0};
}

Map real_folders(RealPaths *paths, Strings folders) {
    Map set = {.arena = paths->known.arena};
    FOR_EACH(const char *, folder, folders)
        map_entry_in_place(&set, bytes_of(real_path(paths, *folder)))->value = paths;
    return set;
}

Strings side_folders(const Workspace *workspace, RealPaths *paths) {
    Strings folders = {0};
    const char *last = workspace->project.output;
    Map seen = real_folders(paths, (Strings){&last, 1, 0});
    FOR_EACH(const Job, job, workspace->plan.jobs) {
        if (text_equal(job->group->output_folder, last))
            continue;
        last = job->group->output_folder;
        MapEntry *entry = map_entry_in_place(&seen, bytes_of(real_path(paths, last)));
        if (!entry->value)
            ARRAY_PUSH(paths->known.arena, folders, last);
        entry->value = paths;
    }
    return folders;
}

void remove_side_claims(const Workspace *workspace, Arena *arena, Strings kept_folders) {
    RealPaths paths = real_paths_create(arena);
    Strings folders = read_claims(workspace, arena).side_folders;
    Map kept = real_folders(&paths, kept_folders);
    FOR_EACH(const char *, folder, folders) {
        if (map_get(&kept, bytes_of(real_path(&paths, *folder))))
            continue;
        const char *path = side_claims_path(&paths, *folder);
        remove_temporary(path);
        file_remove(path);
        folder_remove(path_folder(arena, path));
    }
}

// Where a claimed file is now that its folder has become the workspace's. NULL if it was elsewhere, or is NULL.
static const char *moved_path(const Workspace *workspace, RealPaths *paths, const char *folder, const char *path) {
    const char *name = path ? path_below(real_path(paths, folder), place_of(paths, path)) : NULL;
    return name ? path_join(paths->known.arena, workspace->project.output, name) : NULL;
}

// Claims that came along with a moved or copied folder still tell which of the files in it are Kiln's.
static OutputClaims moved_claims(const Workspace *workspace, RealPaths *paths) {
    Arena *arena = paths->known.arena;
    OutputClaims old = claims_load(arena, in_output(workspace, CLAIMS_FILE)), claims = {0};
    FOR_EACH(const JobFiles, files, old.jobs) {
        JobFiles moved = {moved_path(workspace, paths, old.folder, files->module),
                          moved_path(workspace, paths, old.folder, files->reflection),
                          moved_path(workspace, paths, old.folder, files->pdb)};
        if (moved.module)
            ARRAY_PUSH(arena, claims.jobs, moved);
    }
    return claims;
}

OutputClaims earlier_claims(const Workspace *workspace, Arena *arena) {
    RealPaths paths = real_paths_create(arena);
    OutputClaims all = read_claims(workspace, arena);
    if (all.is_valid)
        return all;
    all = moved_claims(workspace, &paths);
    all.side_folders = side_folders(workspace, &paths);
    FOR_EACH(const char *, folder, all.side_folders) {
        OutputClaims claims = claims_load(arena, side_claims_path(&paths, *folder));
        if (!claims.is_valid || !is_output_folder(workspace, claims.folder)) // another profile's
            continue;
        FOR_EACH(const JobFiles, files, claims.jobs)
            ARRAY_PUSH(arena, all.jobs, *files);
        strings_append(arena, &all.artifacts, claims.artifacts);
    }
    return all;
}

static OutputClaims *claims_of_folder(Map *by_folder, RealPaths *paths, const char *folder) {
    MapEntry *entry = map_entry_in_place(by_folder, bytes_of(real_path(paths, folder)));
    return entry->value = entry->value ? entry->value : NEW(by_folder->arena, OutputClaims);
}

static void write_side_claims(Workspace *workspace, RealPaths *paths, Strings folders) {
    Arena *arena = paths->known.arena;
    Map by_folder = {.arena = arena};
    FOR_EACH(const Job, job, workspace->plan.jobs) {
        OutputClaims *claims = claims_of_folder(&by_folder, paths, job->group->output_folder);
        ARRAY_PUSH(arena, claims->jobs, job_files(job));
    }
    FOR_EACH(Artifact *, artifact, workspace->artifacts) {
        OutputClaims *claims = claims_of_folder(&by_folder, paths, (*artifact)->folder);
        ARRAY_PUSH(arena, claims->artifacts, (*artifact)->path);
    }
    FOR_EACH(const char *, folder, folders) {
        OutputClaims *claims = claims_of_folder(&by_folder, paths, *folder);
        claims->project = path_relative(arena, real_path(paths, *folder), real_path(paths, "."));
        claims->folder = workspace->project.output;
        const char *path = side_claims_path(paths, *folder);
        // The lock of this output folder does not keep out the builds of a profile that has another.
        workspace_check(workspace, file_write(path, claims_record(arena, claims)), "write", path);
    }
}

OutputClaims plan_claims(const Workspace *workspace, Arena *arena, Strings artifacts) {
    OutputClaims claims = {
        .project = workspace->state.project, .folder = workspace->state.folder, .artifacts = artifacts};
    ARRAY_RESERVE(arena, claims.jobs, workspace->plan.jobs.count);
    FOR_EACH(const Job, job, workspace->plan.jobs)
        ARRAY_PUSH(arena, claims.jobs, job_files(job));
    return claims;
}

void write_claims(Workspace *workspace, Arena *arena, Strings artifacts) {
    RealPaths paths = real_paths_create(arena);
    OutputClaims claims = plan_claims(workspace, arena, artifacts);
    claims.side_folders = side_folders(workspace, &paths);
    remove_side_claims(workspace, arena, claims.side_folders);
    if (workspace_publish(workspace, CLAIMS_FILE, claims_record(arena, &claims)) && claims.side_folders.count)
        write_side_claims(workspace, &paths, claims.side_folders);
}

static void add_if_foreign(RealPaths *paths, const char *folder, OutputClaims claims, ForeignClaims *found) {
    Arena *arena = paths->known.arena;
    if (!claims.is_valid)
        return;
    const char *project = real_path(paths, path_join(arena, folder, claims.project));
    const char *manifest = path_join(arena, project, MANIFEST_NAME);
    if (text_equal(project, real_path(paths, ".")) || !file_exists(manifest))
        return;
    Strings outputs = claimed_paths(arena, &claims);
    FOR_EACH(const char *, output, outputs)
        ARRAY_PUSH(arena, *found, (ForeignClaim){place_of(paths, path_join(arena, project, *output)), manifest});
}

ForeignClaims foreign_claims(const Workspace *workspace, RealPaths *paths, const char *folder) {
    Arena *arena = paths->known.arena;
    ForeignClaims found = {0};
    const char *own = path_join(arena, folder, STATE_FOLDER);
    Strings names = folder_names(arena, own);
    FOR_EACH(const char *, name, names) {
        bool is_own = text_equal(folder, workspace->project.output) && text_equal(*name, path_name(CLAIMS_FILE));
        if (text_starts_with(*name, path_name(CLAIMS_FILE)) && !is_own)
            add_if_foreign(paths, folder, claims_load(arena, path_join(arena, own, *name)), &found);
    }
    return found;
}
