// After the modules come the side folders. If any job has a reflection elsewhere or a PDB, an empty text follows, and
// each such job's index and those two paths.
#include "project/claims_file.h"

#include "base/files.h"
#include "base/record.h"

static void take_other_files(RecordReader *reader, ClaimedJobs jobs) {
    while (reader->rest.size && !reader->failed) {
        uint32_t index = take_number(reader);
        reader->failed |= index >= jobs.count;
        if (reader->failed)
            return;
        jobs.items[index].reflection = take_optional_text(reader);
        jobs.items[index].pdb = take_optional_text(reader);
    }
}

OutputClaims claims_load(Arena *arena, const char *path) {
    Bytes content = {0};
    file_read(arena, path, SIZE_MAX / 2, &content);
    RecordReader reader = record_unseal(content);
    OutputClaims claims = {.is_valid = true, .project = take_text(&reader)};
    claims.folder = take_text(&reader);
    for (uint32_t count = take_count(&reader); count && !reader.failed; count--)
        ARRAY_PUSH(arena, claims.artifacts, take_text(&reader));
    for (uint32_t count = take_count(&reader); count && !reader.failed; count--)
        ARRAY_PUSH(arena, claims.jobs, (JobFiles){.module = take_text(&reader)});
    for (const char *folder; reader.rest.size && (folder = take_optional_text(&reader));)
        ARRAY_PUSH(arena, claims.side_folders, folder);
    take_other_files(&reader, claims.jobs);
    return reader.failed ? (OutputClaims){0} : claims;
}

static void put_other_files(Buffer *record, ClaimedJobs jobs) {
    size_t start = record->size;
    FOR_EACH(const JobFiles, files, jobs) {
        if (!files->reflection && !files->pdb)
            continue;
        if (record->size == start)
            put_optional_text(record, NULL);
        put_number(record, (uint32_t)(files - jobs.items));
        put_optional_text(record, files->reflection);
        put_optional_text(record, files->pdb);
    }
}

Bytes claims_record(Arena *arena, const OutputClaims *claims) {
    Buffer record = {.arena = arena};
    put_text(&record, claims->project);
    put_text(&record, claims->folder);
    put_number(&record, claims->artifacts.count);
    FOR_EACH(const char *, path, claims->artifacts)
        put_text(&record, *path);
    put_number(&record, claims->jobs.count);
    FOR_EACH(const JobFiles, files, claims->jobs)
        put_text(&record, files->module);
    FOR_EACH(const char *, folder, claims->side_folders)
        put_text(&record, *folder);
    put_other_files(&record, claims->jobs);
    return record_seal(&record);
}

Strings claimed_paths(Arena *arena, const OutputClaims *claims) {
    Strings paths = {0};
    FOR_EACH(const JobFiles, files, claims->jobs) {
        ARRAY_PUSH(arena, paths, files->module);
        ARRAY_PUSH(arena, paths, reflection_of(arena, *files));
        if (files->pdb)
            ARRAY_PUSH(arena, paths, files->pdb);
    }
    strings_append(arena, &paths, claims->artifacts);
    return paths;
}
