#include "pipeline/worker/observer.h"

#include "base/files.h"
#include "compile/external/programs.h"
#include "preprocess/content.h"

static Observation *observation_slot(Observer *observer, const char *query) {
    observer->seen.arena = &observer->arena;
    MapEntry *entry = map_entry(&observer->seen, bytes_of(query));
    if (!entry->value)
        entry->value = NEW(&observer->arena, Observation);
    return entry->value;
}

Observation observe(Observer *observer, const char *query) {
    Observation *known = map_get(&observer->seen, bytes_of(query));
    return known ? *known : (*observation_slot(observer, query) = observe_query(query));
}

Hash hash_with_lf(const Observer *observer, Observation seen) {
    const Hash *other = map_get(&observer->with_lf, bytes_of_hash(&seen.hash));
    return other ? *other : seen.hash;
}

static void note_line_ends(Observer *observer, Bytes content, Hash hash) {
    if (!is_crlf_text(content))
        return;
    Arena scratch = {0};
    char *text = arena_allocate_raw(&scratch, content.size), *end = text;
    for (size_t i = 0; i < content.size; i++) {
        *end = content.data[i];
        end += *end != '\r';
    }
    Hash other = hash_bytes((Bytes){text, (size_t)(end - text)});
    arena_free(&scratch);
    observer->with_lf.arena = &observer->arena;
    map_entry(&observer->with_lf, bytes_of_hash(&hash))->value = arena_copy(&observer->arena, &other, sizeof other);
}

static ReadStatus read_and_observe(void *context, Arena *arena, const char *path, Bytes *content) {
    Observation *seen = observation_slot(context, path);
    *seen = (Observation){0};
    ReadStatus status = read_stamped_source(arena, path, content, &seen->stamp);
    if (status == READ_DONE)
        note_line_ends(context, *content, seen->hash = hash_bytes(*content));
    else if (status == READ_FAILED)
        *seen = observe_query(path);
    return status;
}

// The names are observed first, so a change in between makes the job stale and not wrong.
static const char *list_and_observe(void *context, Arena *arena, const char *folder, Strings *names) {
    const char *query = query_names(arena, folder);
    *observation_slot(context, query) = observe_query(query);
    return disk_reader().list(NULL, arena, folder, names);
}

static uint32_t ask_and_observe(void *context, const char *query) {
    return observed_answer(observe(context, query));
}

SourceReader observer_reader(Observer *observer) {
    return (SourceReader){observer, read_and_observe, list_and_observe, ask_and_observe};
}

void observer_forget(Observer *observer) {
    arena_reset(&observer->arena);
    observer->seen = observer->with_lf = (Map){0};
}

static void observe_each(Observer *observer, Arena *arena, Strings paths, Dependencies *inputs) {
    ARRAY_RESERVE(arena, *inputs, inputs->count + paths.count);
    FOR_EACH(const char *, path, paths)
        ARRAY_PUSH(arena, *inputs, (Dependency){*path, observe(observer, *path)});
}

Dependencies observe_inputs(Observer *observer, const Compilation *compilation) {
    Arena *arena = compilation->arena;
    const Inputs *read = &compilation->inputs;
    Strings paths = {0};
    FOR_EACH(InputFile *, file, read->files)
        if (!(*file)->in_memory) // a header that Kiln has built in
            ARRAY_PUSH(arena, paths, (*file)->path);
    if (!read->files.count && !compilation->content.data)
        ARRAY_PUSH(arena, paths, compilation->options->source);
    strings_append(arena, &paths, read->missing);
    strings_append(arena, &paths, read->queries);
    Dependencies inputs = {0};
    observe_each(observer, arena, paths, &inputs);
    return inputs;
}

void observer_expect_program(Observer *observer, Dependency file) {
    observer->programs.arena = &observer->lasting;
    MapEntry *entry = map_entry(&observer->programs, bytes_of(file.path));
    entry->value = entry->value ? entry->value : NEW(&observer->lasting, Observation);
    *(Observation *)entry->value = file.seen;
}

void observe_program(Observer *observer, const Compilation *compilation, Dependencies *inputs) {
    if (!runs_other_programs(compilation->options))
        return;
    Strings paths = external_program_paths(compilation->arena, compilation->options);
    FOR_EACH(const char *, path, paths) {
        const Observation *expected = map_get(&observer->programs, bytes_of(*path));
        if (expected && !map_get(&observer->seen, bytes_of(*path)) && query_stamp(*path) == expected->stamp)
            *observation_slot(observer, *path) = *expected;
        ARRAY_PUSH(compilation->arena, *inputs, (Dependency){*path, observe(observer, *path)});
        observer_expect_program(observer, ARRAY_LAST(*inputs));
    }
}

// A folder's own times change with every file that is saved in it.
bool observed_inputs_still_hold(Observer *observer, const Compilation *compilation, int64_t start) {
    Dependencies inputs = observe_inputs(observer, compilation);
    observe_program(observer, compilation, &inputs);
    FOR_EACH(const Dependency, input, inputs) {
        if (query_kind(input->path) == QUERY_CONTENT && !is_folder(input->path) &&
            file_changed_since(input->path, start))
            return false;
        if (query_stamp(input->path) != input->seen.stamp &&
            !hash_equal(observe_query(input->path).hash, input->seen.hash))
            return false;
    }
    return true;
}
