#include "pipeline/state/state.h"

#include "base/query.h"
#include "base/threads.h"

#include <stdatomic.h>

enum { FILES_IN_A_SHARE = 64, FILES_FOR_A_THREAD = 400, MOST_THREADS = 8 };

State state_empty(Arena *arena) {
    return (State){.arena = arena, .project = "", .folder = "", .paths.arena = arena};
}

static void note_change(State *state, Words *list, uint32_t index) {
    if (state->saving == SAVE_WHOLE)
        return;
    state->saving = SAVE_CHANGES;
    ARRAY_PUSH(state->arena, *list, index);
}

static void note_observation(TrackedFile *file, Observation seen, uint32_t now) {
    if (!hash_equal(file->seen.hash, seen.hash)) {
        file->changed_at = now;
        file->lacks_stage_pragma = false;
    }
    file->seen = seen;
}

typedef struct Sweep {
    State *state;
    atomic_uint next;
    atomic_bool found_difference;
} Sweep;

static void sweep_files(void *context) {
    Sweep *sweep = context;
    State *state = sweep->state;
    for (uint32_t first; (first = atomic_fetch_add(&sweep->next, FILES_IN_A_SHARE)) < state->files.count;) {
        for (uint32_t i = first; i < MIN(first + FILES_IN_A_SHARE, state->files.count); i++) {
            TrackedFile *file = &state->files.items[i];
            if (query_stamp(file->path) != file->seen.stamp) {
                note_observation(file, observe_query(file->path), state->clock);
                sweep->found_difference = true;
            }
        }
    }
}

bool state_refresh(State *state) {
    Sweep sweep = {.state = state};
    state->clock++;
    run_on_threads(MIN(state->files.count / FILES_FOR_A_THREAD + 1, (uint32_t)MOST_THREADS), sweep_files, &sweep);
    bool differs = sweep.found_difference;
    FOR_EACH(PlanInput, input, state->plan_inputs)
        differs = differs || query_stamp(input->path) != input->stamp;
    state->saving = differs ? SAVE_WHOLE : state->saving;
    return differs;
}

static void index_paths(State *state) {
    if (!state->paths.count)
        map_reserve(&state->paths, state->files.capacity);
    for (uintptr_t i = state->paths.count; i < state->files.count; i++)
        map_entry_in_place(&state->paths, bytes_of(state->files.items[i].path))->value = (void *)(i + 1);
}

static uint32_t file_index(State *state, const char *path, bool path_lasts) {
    index_paths(state);
    MapEntry *entry = (path_lasts ? map_entry_in_place : map_entry)(&state->paths, bytes_of(path));
    if (!entry->value) {
        ARRAY_PUSH(state->arena, state->files, (TrackedFile){.path = entry->key, .seen.stamp = STAMP_MISSING});
        entry->value = (void *)(uintptr_t)state->files.count;
    }
    return (uint32_t)(uintptr_t)entry->value - 1;
}

const TrackedFile *state_find_file(State *state, const char *path) {
    index_paths(state);
    uintptr_t number = (uintptr_t)map_get(&state->paths, bytes_of(path));
    return number ? &state->files.items[number - 1] : NULL;
}

uint32_t state_file(State *state, const char *path) {
    return file_index(state, path, false);
}

bool state_look(State *state, uint32_t file) {
    TrackedFile *tracked = &state->files.items[file];
    note_observation(tracked, observe_query(tracked->path), ++state->clock);
    note_change(state, &state->looked_files, file);
    return tracked->changed_at == state->clock;
}

void state_expect_jobs(State *state, uint32_t job_count) {
    if (job_count > state->records.count) {
        ARRAY_RESERVE(state->arena, state->files, state->files.count + 3 * (job_count - state->records.count) + 64);
        ARRAY_RESERVE(state->arena, state->records, job_count);
    }
    map_reserve(&state->paths, state->files.capacity);
}

static bool has_files(const State *state, const JobRecord *record, JobFiles files) {
    const char *reflection = state->files.items[record->reflection].path;
    bool has_reflection = files.reflection ? text_equal(reflection, files.reflection)
                                           : text_starts_with(reflection, files.module) &&
                                                 text_equal(reflection + strlen(files.module), REFLECTION_EXTENSION);
    return has_reflection && text_equal(state->files.items[record->pdb].path, files.pdb ? files.pdb : reflection);
}

uint32_t state_record(State *state, JobFiles files) {
    uint32_t index = file_index(state, files.module, true), number = state->files.items[index].record;
    if (number && has_files(state, &state->records.items[number - 1], files))
        return number - 1;
    Arena scratch = {0};
    JobRecord record = {.output = index, .reflection = state_file(state, reflection_of(&scratch, files))};
    record.pdb = files.pdb ? state_file(state, files.pdb) : record.reflection;
    arena_free(&scratch);
    ARRAY_PUSH(state->arena, state->records, record);
    state->files.items[index].record = state->records.count;
    state->saving = SAVE_WHOLE;
    return state->records.count - 1;
}

const bool *state_written_files(Arena *arena, const State *state) {
    bool *flags = NEW_ARRAY(arena, bool, state->files.count);
    FOR_EACH(const JobRecord, record, state->records) {
        const uint32_t files[] = {record->output, record->reflection, record->pdb};
        const Hash written[] = {record->written_output, record->written_reflection, record->written_pdb};
        for (size_t i = 0; i < COUNT_OF(files) && !record->is_forgotten; i++)
            flags[files[i]] |=
                !hash_equal(written[i], (Hash){0}) && hash_equal(written[i], state->files.items[files[i]].seen.hash);
    }
    return flags;
}

static void note_writing(State *state, uint32_t file, Observation observation, Hash *written) {
    if (hash_equal(observation.hash, (Hash){0}))
        return;
    note_observation(&state->files.items[file], observation, state->clock);
    *written = observation.hash;
}

// If a file was saved during the build, workers may report it in either order. Each report is true to what that job
// read, so the jobs that read another content end up stale, now or at the next refresh.
void state_note_result(State *state, uint32_t index, const JobResult *result) {
    JobRecord *record = &state->records.items[index];
    record->built_at = ++state->clock;
    record->settings = result->settings;
    record->always_runs = result->always_runs;
    record->time.own_nanoseconds = result->time.own_nanoseconds;
    record->time.compiles.count = 0;
    append_compiles(state->arena, &record->time.compiles, result->time.compiles);
    state->has_new_inputs |= record->inputs.count != result->inputs.count;
    ARRAY_RESERVE(state->arena, record->inputs, result->inputs.count);
    for (uint32_t i = 0; i < result->inputs.count; i++) {
        uint32_t file = file_index(state, result->inputs.items[i].path, false);
        note_observation(&state->files.items[file], result->inputs.items[i].seen, state->clock);
        state->has_new_inputs |= i < record->inputs.count && record->inputs.items[i] != file;
        record->inputs.items[i] = file;
    }
    record->inputs.count = result->inputs.count;
    note_writing(state, record->reflection, result->reflection, &record->written_reflection);
    note_writing(state, record->pdb, result->pdb, &record->written_pdb);
    note_writing(state, record->output, result->output, &record->written_output);
    note_change(state, &state->noted_records, index);
}

void state_note_scan(State *state, uint32_t index, Strings paths) {
    Words *inputs = &state->records.items[index].inputs;
    inputs->count = 0;
    FOR_EACH(const char *, path, paths) {
        uint32_t file = state_file(state, *path);
        if (state->files.items[file].seen.stamp == STAMP_MISSING)
            state_look(state, file);
        ARRAY_PUSH(state->arena, *inputs, file);
    }
    state->saving = SAVE_WHOLE;
}

static bool lacks_pragma(void *context, const char *source) {
    const TrackedFile *file = state_find_file(context, source);
    return file && file->lacks_stage_pragma;
}

static void note_lack_of_pragma(void *context, const char *source, Hash content) {
    State *state = context;
    uint32_t known_count = state->files.count, index = state_file(state, source);
    TrackedFile *file = &state->files.items[index];
    if (index >= known_count)
        note_observation(file, (Observation){STAMP_UNSETTLED, content}, state->clock);
    file->lacks_stage_pragma = hash_equal(file->seen.hash, content);
}

PragmaMemory state_pragma_memory(State *state) {
    return (PragmaMemory){state, lacks_pragma, note_lack_of_pragma};
}

Verdict state_judge(const State *state, uint32_t index, Hash settings) {
    const JobRecord *record = &state->records.items[index];
    const TrackedFile *files = state->files.items;
    if (hash_equal(record->settings, (Hash){0}))
        return (Verdict){.staleness = record->built_at ? STALE_FAILED : STALE_NEW};
    if (record->built_at < state->identity_changed_at)
        return (Verdict){.staleness = STALE_KILN};
    if (!hash_equal(record->settings, settings))
        return (Verdict){.staleness = STALE_SETTINGS};
    FOR_EACH(uint32_t, input, record->inputs)
        if (files[*input].changed_at > record->built_at)
            return (Verdict){STALE_INPUT, .file = &files[*input]};
    const uint32_t outputs[] = {record->output, record->reflection, record->pdb};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (files[outputs[i]].changed_at > record->built_at)
            return (Verdict){STALE_OUTPUT, .file = &files[outputs[i]]};
    return (Verdict){FRESH, .always_runs = record->always_runs};
}
