#include "pipeline/outputs/claims.h"

#include "base/files.h"
#include "base/path.h"

static Strings take_texts(Arena *arena, RecordReader *reader) {
    Strings texts = {0};
    for (uint32_t count = take_count(reader); count && !reader->failed; count--)
        ARRAY_PUSH(arena, texts, take_text(reader));
    return texts;
}

static void put_texts(Buffer *record, Strings texts) {
    put_number(record, texts.count);
    FOR_EACH(const char *, text, texts)
        put_text(record, *text);
}

// The side folders fill the rest of the record.
OutputClaims claims_load(Arena *arena, const char *path) {
    Bytes content = {0};
    file_read(arena, path, SIZE_MAX / 2, &content);
    RecordReader reader = record_unseal(content);
    OutputClaims claims = {.is_valid = true, .project = take_text(&reader)};
    claims.folder = take_text(&reader);
    claims.artifacts = take_texts(arena, &reader);
    claims.outputs = take_texts(arena, &reader);
    while (reader.rest.size && !reader.failed)
        ARRAY_PUSH(arena, claims.side_folders, take_text(&reader));
    return reader.failed ? (OutputClaims){0} : claims;
}

static Bytes claims_record(Arena *arena, const OutputClaims *claims) {
    Buffer record = {.arena = arena};
    put_text(&record, claims->project);
    put_text(&record, claims->folder);
    put_texts(&record, claims->artifacts);
    put_texts(&record, claims->outputs);
    FOR_EACH(const char *, folder, claims->side_folders)
        put_text(&record, *folder);
    return record_seal(&record);
}

OutputClaims read_claims(const Workspace *workspace, Arena *arena) {
    OutputClaims claims = claims_load(arena, in_output(workspace, CLAIMS_FILE));
    bool is_own = claims.is_valid && text_equal(claims.project, workspace->state.project) &&
                  is_output_folder(workspace, claims.folder);
    return is_own ? claims : (OutputClaims){0};
}

static int find_folder(RealPaths *paths, Strings folders, const char *folder) {
    for (uint32_t i = 0; i < folders.count; i++)
        if (text_equal(real_path(paths, folders.items[i]), real_path(paths, folder)))
            return (int)i;
    return -1;
}

Strings side_folders(const Workspace *workspace, RealPaths *paths) {
    Strings folders = {0};
    const char *main = workspace->project.output, *last = main;
    FOR_EACH(const Job, job, workspace->plan.jobs) {
        const char *folder = job->group->output_folder;
        if (!text_equal(folder, last) && !text_equal(real_path(paths, folder), real_path(paths, main)) &&
            find_folder(paths, folders, folder) < 0)
            ARRAY_PUSH(paths->known.arena, folders, folder);
        last = folder;
    }
    return folders;
}

void remove_side_claims(const Workspace *workspace, Arena *arena, Strings kept_folders) {
    RealPaths paths = real_paths_create(arena);
    Strings folders = read_claims(workspace, arena).side_folders;
    FOR_EACH(const char *, folder, folders) {
        if (find_folder(&paths, kept_folders, *folder) >= 0)
            continue;
        const char *path = side_claims_path(&paths, *folder);
        remove_temporary(path);
        file_remove(path);
        folder_remove(path_folder(arena, path));
    }
}

// Claims that came along with a moved or copied folder still tell which of the files in it are Kiln's.
static void add_moved_outputs(const Workspace *workspace, RealPaths *paths, Strings *outputs) {
    Arena *arena = paths->known.arena;
    OutputClaims claims = claims_load(arena, in_output(workspace, CLAIMS_FILE));
    FOR_EACH(const char *, output, claims.outputs) {
        const char *name = path_below(real_path(paths, claims.folder), place_of(paths, *output));
        if (name)
            ARRAY_PUSH(arena, *outputs, path_join(arena, workspace->project.output, name));
    }
}

Strings claimed_outputs(const Workspace *workspace, Arena *arena) {
    RealPaths paths = real_paths_create(arena);
    OutputClaims own = read_claims(workspace, arena);
    if (own.is_valid)
        return own.outputs;
    Strings outputs = {0}, folders = side_folders(workspace, &paths);
    add_moved_outputs(workspace, &paths, &outputs);
    FOR_EACH(const char *, folder, folders) {
        OutputClaims claims = claims_load(arena, side_claims_path(&paths, *folder));
        if (claims.is_valid && is_output_folder(workspace, claims.folder)) // and not another profile's
            strings_append(arena, &outputs, claims.outputs);
    }
    return outputs;
}

static void write_side_claims(Workspace *workspace, RealPaths *paths, const char *folder) {
    Arena *arena = paths->known.arena;
    const char *real = real_path(paths, folder), *path = side_claims_path(paths, folder);
    OutputClaims claims = {.project = path_relative(arena, real, real_path(paths, ".")),
                           .folder = workspace->project.output};
    FOR_EACH(const Job, job, workspace->plan.jobs)
        if (text_equal(real_path(paths, job->group->output_folder), real))
            ARRAY_PUSH(arena, claims.outputs, job->output);
    // The lock of this output folder does not keep out the builds of a profile that has another.
    workspace_check(workspace, file_write(path, claims_record(arena, &claims)), "write", path);
}

void write_claims(Workspace *workspace, Arena *arena, Strings artifacts) {
    RealPaths paths = real_paths_create(arena);
    OutputClaims claims = {.project = workspace->state.project,
                           .folder = workspace->state.folder,
                           .artifacts = artifacts,
                           .side_folders = side_folders(workspace, &paths)};
    ARRAY_RESERVE(arena, claims.outputs, workspace->plan.jobs.count);
    FOR_EACH(const Job, job, workspace->plan.jobs)
        ARRAY_PUSH(arena, claims.outputs, job->output);
    remove_side_claims(workspace, arena, claims.side_folders);
    if (workspace_publish(workspace, CLAIMS_FILE, claims_record(arena, &claims)))
        FOR_EACH(const char *, folder, claims.side_folders)
            write_side_claims(workspace, &paths, *folder);
}

const char *place_of(RealPaths *paths, const char *output) {
    Arena *arena = paths->known.arena;
    return path_join(arena, real_path(paths, path_folder(arena, output)), path_name(output));
}

static void add_if_foreign(RealPaths *paths, const char *folder, OutputClaims claims, ForeignClaims *found) {
    Arena *arena = paths->known.arena;
    if (!claims.is_valid)
        return;
    const char *project = real_path(paths, path_join(arena, folder, claims.project));
    const char *manifest = path_join(arena, project, MANIFEST_NAME);
    if (text_equal(project, real_path(paths, ".")) || !file_exists(manifest))
        return;
    FOR_EACH(const char *, output, claims.outputs)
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
