#include "bundle/describe.h"

#include "base/hash.h"
#include "base/json.h"
#include "base/map.h"
#include "base/stages.h"
#include "compile/targets.h"
#include "runtime/internal.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LONGEST_NAME = 200 };

// Options at their defaults are left out on request, so that a job stays the same one when an option is added.
static void append_options(Buffer *text, const KilnBundle *bundle, KilnJobId job, bool with_defaults) {
    KilnJobInfo info = kiln_bundle_job(bundle, job);
    for (uint32_t i = 0; i < info.option_count; i++) {
        const char *value = kiln_bundle_job_value(bundle, job, i);
        if (with_defaults || value != info.options[i].values[0])
            buffer_format(text, " %s=%s", info.options[i].name, value);
    }
}

static const char *job_text(Arena *arena, const KilnBundle *bundle, KilnJobId job, bool with_defaults) {
    KilnJobInfo info = kiln_bundle_job(bundle, job);
    Buffer text = {.arena = arena};
    buffer_format(&text, "%s: %s (%s, %s %s)", info.shader, info.source, info.target, stage_names(info.stage)->name,
                  info.entry);
    append_options(&text, bundle, job, with_defaults);
    return text.data;
}

static void append_path_part(Buffer *path, const char *text) {
    size_t start = path->size;
    buffer_format(path, "%.*s", LONGEST_NAME, *text ? text : "_");
    for (char *at = path->data + start; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("/\\:", *at) || (at == path->data + start && *at == '.'))
            *at = '_';
    if (strlen(text) > LONGEST_NAME)
        buffer_format(path, ".%016" PRIx64, hash_for_table(bytes_of(text)));
}

const char *bundle_job_path(Arena *arena, const KilnBundle *bundle, KilnJobId job) {
    KilnJobInfo info = kiln_bundle_job(bundle, job);
    Buffer path = {.arena = arena}, name = {.arena = arena};
    buffer_format(&name, "%s.%s.%s", kiln_file_name(info.source), stage_names(info.stage)->name, info.entry);
    append_options(&name, bundle, job, false);
    for (char *space = name.data; (space = strchr(space, ' '));)
        *space = '.';
    append_path_part(&path, info.target);
    buffer_append_char(&path, '/');
    append_path_part(&path, info.shader);
    buffer_append_char(&path, '/');
    for (const char *part = info.source, *slash; (slash = strchr(part, '/')); part = slash + 1) {
        append_path_part(&path, text_from_bytes(arena, (Bytes){part, (size_t)(slash - part)}));
        buffer_append_char(&path, '/');
    }
    append_path_part(&path, name.data);
    buffer_append_text(&path, target_find(info.target) ? target_find(info.target)->extension : ".bin");
    return path.data;
}

static const char *job_json(Arena *arena, const KilnBundle *bundle, KilnJobId job) {
    KilnJobInfo info = kiln_bundle_job(bundle, job);
    JsonWriter json = {.text.arena = arena};
    json_open_object(&json, NULL);
    json_write_text(&json, "shader", info.shader);
    json_write_text(&json, "source", info.source);
    json_write_text(&json, "stage", stage_names(info.stage)->name);
    json_write_text(&json, "entry", info.entry);
    json_write_text(&json, "target", info.target);
    json_open_object(&json, "options");
    for (uint32_t i = 0; i < info.option_count; i++)
        json_write_text(&json, info.options[i].name, kiln_bundle_job_value(bundle, job, i));
    json_close_object(&json);
    json_write_number(&json, "size", info.module_size);
    json_write_text(&json, "hash", text_format(arena, "%016" PRIx64, info.module_hash));
    json_write_text(&json, "file", bundle_job_path(arena, bundle, job));
    json_close_object(&json);
    return json.text.data;
}

void bundle_list(Buffer *text, const KilnBundle *bundle, bool as_json) {
    Arena scratch = {0};
    for (KilnJobId job = 0; job < kiln_bundle_job_count(bundle); job++, arena_reset(&scratch)) {
        KilnJobInfo info = kiln_bundle_job(bundle, job);
        if (as_json)
            buffer_format(text, "%s\n", job_json(&scratch, bundle, job));
        else
            buffer_format(text, "%016" PRIx64 " %8zu  %s\n", info.module_hash, info.module_size,
                          job_text(&scratch, bundle, job, true));
    }
    arena_free(&scratch);
}

typedef struct Tally {
    const char *name;
    uint64_t count, size, stored;
} Tally;

static void count_blob(Tally *tally, const Blob *blob) {
    *tally = (Tally){tally->name, tally->count + 1, tally->size + blob->size,
                     tally->stored + blob_aligned(blob->stored_size)};
}

static void append_tallies(Buffer *text, const Tally *tallies, size_t count, uint64_t total) {
    for (const Tally *tally = tallies; tally < tallies + count; tally++)
        buffer_format(text, "%10" PRIu64 " %5.1f%% %11" PRIu64 " %7" PRIu64 "  %s\n", tally->stored,
                      100.0 * (double)tally->stored / (double)total, tally->size, tally->count, tally->name);
}

static int compare_tallies(const void *a, const void *b) {
    const Tally *x = a, *y = b;
    return x->stored != y->stored ? (x->stored < y->stored ? 1 : -1) : strcmp(x->name, y->name);
}

// A blob that several sources share counts for the first.
void bundle_sizes(Buffer *text, const KilnBundle *bundle) {
    const Catalog *catalog = &bundle->catalog;
    Tally kinds[] = {{.name = "modules"}, {.name = "reflection"}, {"index", 0, 0, bundle->blobs[0].offset}};
    Tally *sources = NEW_ARRAY(text->arena, Tally, catalog->program_count);
    bool *is_counted = NEW_ARRAY(text->arena, bool, bundle->blob_count);
    Map by_name = {.arena = text->arena};
    count_blob(&kinds[2], &bundle->blobs[bundle->blob_count - 1]);
    for (KilnJobId job = 0; job < catalog->job_count; job++) {
        MapEntry *entry = map_entry(&by_name, bytes_of(kiln_program_of(catalog, job)->source));
        if (!entry->value)
            entry->value = &sources[by_name.count - 1];
        ((Tally *)entry->value)->name = entry->key;
        const uint32_t blobs[] = {catalog->jobs[job].module, catalog->jobs[job].reflection};
        for (int kind = 0; kind < 2; is_counted[blobs[kind++]] = true) {
            if (!is_counted[blobs[kind]]) {
                count_blob(&kinds[kind], &bundle->blobs[blobs[kind]]);
                count_blob(entry->value, &bundle->blobs[blobs[kind]]);
            }
        }
    }
    qsort(sources, by_name.count, sizeof *sources, compare_tallies);
    buffer_format(text, "%" PRIu64 " bytes for %u jobs\n\n    stored  share    unpacked   blobs\n", bundle->size,
                  catalog->job_count);
    append_tallies(text, kinds, COUNT_OF(kinds), bundle->size);
    buffer_append_char(text, '\n');
    append_tallies(text, sources, by_name.count, bundle->size);
}

uint32_t bundle_compare(Buffer *text, const KilnBundle *old_bundle, const KilnBundle *new_bundle) {
    Arena *arena = text->arena;
    Map old_jobs = {.arena = arena};
    uint32_t old_count = kiln_bundle_job_count(old_bundle), count = 0;
    bool *is_kept = NEW_ARRAY(arena, bool, old_count);
    for (KilnJobId job = 0; job < old_count; job++)
        map_entry(&old_jobs, bytes_of(job_text(arena, old_bundle, job, false)))->value = &is_kept[job];
    for (KilnJobId job = 0; job < kiln_bundle_job_count(new_bundle); job++) {
        bool *kept = map_get(&old_jobs, bytes_of(job_text(arena, new_bundle, job, false)));
        KilnJobInfo was = kiln_bundle_job(old_bundle, kept ? (KilnJobId)(kept - is_kept) : KILN_NO_JOB);
        KilnJobInfo is = kiln_bundle_job(new_bundle, job);
        const char *change = !kept                                       ? "added"
                             : was.reflection_hash != is.reflection_hash ? "interface"
                             : was.module_hash != is.module_hash         ? "code"
                                                                         : NULL;
        if (kept)
            *kept = true;
        if (change)
            buffer_format(text, "%-10s%s\n", change, job_text(arena, new_bundle, job, true));
        count += change != NULL;
    }
    for (KilnJobId job = 0; job < old_count; count += !is_kept[job++])
        if (!is_kept[job])
            buffer_format(text, "%-10s%s\n", "removed", job_text(arena, old_bundle, job, true));
    return count;
}
