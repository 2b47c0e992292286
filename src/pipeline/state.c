// The file is a sealed record: a version, the fields of State in their order, and each array as a count and its items.
#include "pipeline/state.h"

#include "base/files.h"
#include "pipeline/worker.h"
#include "project/plan.h"

enum { STATE_VERSION = 1, FILES_FOR_A_THREAD = 400, MOST_THREADS = 8 };

static uint32_t take_file_index(RecordReader *reader, const State *state) {
    uint32_t index = take_number(reader);
    reader->failed |= index >= state->files.count;
    return index;
}

static void take_record(RecordReader *reader, State *state) {
    JobRecord record = {.settings = take_hash(reader)};
    record.built_at = take_number(reader);
    record.output = take_file_index(reader, state);
    record.reflection = take_file_index(reader, state);
    record.inputs.count = record.inputs.capacity = take_count(reader);
    record.inputs.items = arena_allocate_raw(state->arena, record.inputs.count * sizeof(uint32_t));
    FOR_EACH(uint32_t, input, record.inputs)
        *input = take_file_index(reader, state);
    ARRAY_PUSH(state->arena, state->records, record);
    if (!reader->failed)
        state->files.items[record.output].record = state->records.count;
}

static void take_state(RecordReader *reader, State *state) {
    reader->failed |= take_number(reader) != STATE_VERSION;
    state->project = take_text(reader);
    state->identity = take_hash(reader);
    state->settled = take_hash(reader);
    state->clock = take_number(reader);
    state->identity_changed_at = take_number(reader);
    for (uint32_t count = take_count(reader); count; count--) {
        const char *path = take_text(reader);
        ARRAY_PUSH(state->arena, state->plan_inputs, (PlanInput){path, take_wide_number(reader)});
    }
    uint32_t count = take_count(reader);
    for (ARRAY_RESERVE(state->arena, state->files, count + count / 8); count; count--) {
        TrackedFile file = {.path = take_text(reader)};
        file.seen = take_observation(reader);
        file.changed_at = take_number(reader);
        ARRAY_PUSH(state->arena, state->files, file);
    }
    count = take_count(reader);
    for (ARRAY_RESERVE(state->arena, state->records, count); count; count--)
        take_record(reader, state);
}

void state_load(Arena *arena, const char *path, State *state) {
    const State empty = {.arena = arena, .project = "", .paths.arena = arena};
    Bytes content = {0};
    file_read(arena, path, SIZE_MAX / 2, &content);
    RecordReader reader = record_unseal(content);
    *state = empty;
    take_state(&reader, state);
    if (reader.failed)
        *state = empty;
}

// Numbers, from 1, the files that a record still names. Returns how many there are.
static uint32_t number_live_files(const State *state, uint32_t *numbers) {
    FOR_EACH(JobRecord, record, state->records) {
        if (record->is_forgotten)
            continue;
        numbers[record->output] = numbers[record->reflection] = 1;
        FOR_EACH(uint32_t, input, record->inputs)
            numbers[*input] = 1;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->files.count; i++)
        if (numbers[i])
            numbers[i] = ++count;
    return count;
}

static void put_records(Buffer *out, const State *state, const uint32_t *numbers) {
    uint32_t count = 0;
    FOR_EACH(JobRecord, record, state->records)
        count += !record->is_forgotten;
    put_number(out, count);
    FOR_EACH(JobRecord, record, state->records) {
        if (record->is_forgotten)
            continue;
        put_hash(out, record->settings);
        put_number(out, record->built_at);
        put_number(out, numbers[record->output] - 1);
        put_number(out, numbers[record->reflection] - 1);
        put_number(out, record->inputs.count);
        FOR_EACH(uint32_t, input, record->inputs)
            put_number(out, numbers[*input] - 1);
    }
}

static void put_state(Buffer *out, const State *state, uint32_t *numbers) {
    put_number(out, STATE_VERSION);
    put_text(out, state->project);
    put_hash(out, state->identity);
    put_hash(out, state->settled);
    put_number(out, state->clock);
    put_number(out, state->identity_changed_at);
    put_number(out, state->plan_inputs.count);
    FOR_EACH(PlanInput, input, state->plan_inputs) {
        put_text(out, input->path);
        put_wide_number(out, input->stamp);
    }
    put_number(out, number_live_files(state, numbers));
    for (uint32_t i = 0; i < state->files.count; i++) {
        if (!numbers[i])
            continue;
        put_text(out, state->files.items[i].path);
        put_observation(out, state->files.items[i].seen);
        put_number(out, state->files.items[i].changed_at);
    }
    put_records(out, state, numbers);
}

// Rather too much than too little: a buffer that grows holds its content twice.
static size_t estimate_size(const State *state) {
    size_t size = 4096;
    FOR_EACH(PlanInput, input, state->plan_inputs)
        size += strlen(input->path) + sizeof *input;
    FOR_EACH(TrackedFile, file, state->files)
        size += strlen(file->path) + sizeof *file;
    FOR_EACH(JobRecord, record, state->records)
        size += record->inputs.count * sizeof(uint32_t) + sizeof *record;
    return size;
}

int state_save(State *state, const char *path) {
    Arena arena = {0};
    Buffer out = {.arena = &arena};
    buffer_reserve(&out, estimate_size(state));
    put_state(&out, state, NEW_ARRAY(&arena, uint32_t, state->files.count));
    Bytes sealed = record_seal(&out);
    int error = file_replace(path, temporary_path(&arena, path), sealed);
    arena_free(&arena);
    state->is_unsaved = false;
    return error;
}

static void note_observation(TrackedFile *file, Observation seen, uint32_t now) {
    if (!hash_equal(file->seen.hash, seen.hash))
        file->changed_at = now;
    file->seen = seen;
}

typedef struct Sweep {
    TrackedFile *first, *end;
    uint32_t now;
    bool found_difference, has_thread;
    uv_thread_t thread;
} Sweep;

static void sweep_files(void *context) {
    Sweep *sweep = context;
    for (TrackedFile *file = sweep->first; file != sweep->end; file++) {
        if (file_stamp(file->path) != file->seen.stamp) {
            note_observation(file, observe_path(file->path), sweep->now);
            sweep->found_difference = true;
        }
    }
}

bool state_refresh(State *state) {
    size_t file_count = state->files.count, count = MIN(file_count / FILES_FOR_A_THREAD + 1, (size_t)MOST_THREADS);
    count = file_count ? MIN(count, (size_t)uv_available_parallelism()) : 0;
    Sweep sweeps[MOST_THREADS];
    state->clock++;
    for (size_t i = 0; i < count; i++) {
        TrackedFile *files = state->files.items;
        sweeps[i] = (Sweep){files + file_count * i / count, files + file_count * (i + 1) / count, .now = state->clock};
        sweeps[i].has_thread = i + 1 < count && uv_thread_create(&sweeps[i].thread, sweep_files, &sweeps[i]) == 0;
        if (!sweeps[i].has_thread)
            sweep_files(&sweeps[i]);
    }
    bool differs = false;
    FOR_EACH(PlanInput, input, state->plan_inputs)
        differs = differs || file_stamp(input->path) != input->stamp;
    for (size_t i = 0; i < count; i++) {
        if (sweeps[i].has_thread)
            uv_thread_join(&sweeps[i].thread);
        differs |= sweeps[i].found_difference;
    }
    state->is_unsaved |= differs;
    return differs;
}

static uint32_t file_index(State *state, const char *path, bool path_lasts) {
    for (uintptr_t i = state->paths.count; i < state->files.count; i++)
        map_entry_in_place(&state->paths, bytes_of(state->files.items[i].path))->value = (void *)(i + 1);
    MapEntry *entry = (path_lasts ? map_entry_in_place : map_entry)(&state->paths, bytes_of(path));
    if (!entry->value) {
        ARRAY_PUSH(state->arena, state->files, (TrackedFile){.path = entry->key, .seen.stamp = STAMP_MISSING});
        entry->value = (void *)(uintptr_t)state->files.count;
    }
    return (uint32_t)(uintptr_t)entry->value - 1;
}

uint32_t state_file(State *state, const char *path) {
    return file_index(state, path, false);
}

bool state_look(State *state, uint32_t file) {
    TrackedFile *tracked = &state->files.items[file];
    note_observation(tracked, observe_path(tracked->path), ++state->clock);
    state->is_unsaved = true;
    return tracked->changed_at == state->clock;
}

void state_expect_jobs(State *state, uint32_t job_count) {
    if (job_count > state->records.count) {
        ARRAY_RESERVE(state->arena, state->files, state->files.count + 3 * (job_count - state->records.count) + 64);
        ARRAY_RESERVE(state->arena, state->records, job_count);
    }
    map_reserve(&state->paths, state->files.capacity);
}

uint32_t state_record(State *state, const char *output) {
    uint32_t index = file_index(state, output, true);
    if (!state->files.items[index].record) {
        Arena scratch = {0};
        uint32_t reflection = file_index(state, reflection_path(&scratch, output), false);
        arena_free(&scratch);
        ARRAY_PUSH(state->arena, state->records, (JobRecord){.output = index, .reflection = reflection});
        state->files.items[index].record = state->records.count;
        state->is_unsaved = true;
    }
    return state->files.items[index].record - 1;
}

// If a file was saved during the build, workers may report it in either order. Each report is true to what that job
// read, so the jobs that read another content end up stale, now or at the next refresh.
void state_note_outcome(State *state, uint32_t index, Hash settings, const Outcome *outcome) {
    JobRecord *record = &state->records.items[index];
    record->built_at = ++state->clock;
    record->settings = outcome->succeeded && !outcome->is_doubtful ? settings : (Hash){0};
    record->inputs.count = 0;
    ARRAY_RESERVE(state->arena, record->inputs, outcome->inputs.count);
    FOR_EACH(Dependency, input, outcome->inputs) {
        uint32_t file = file_index(state, input->path, false);
        note_observation(&state->files.items[file], input->seen, state->clock);
        ARRAY_PUSH(state->arena, record->inputs, file);
    }
    if (outcome->succeeded) {
        note_observation(&state->files.items[record->output], outcome->output, state->clock);
        note_observation(&state->files.items[record->reflection], outcome->reflection, state->clock);
    }
    state->is_unsaved = true;
}

Verdict state_judge(const State *state, uint32_t index, Hash settings) {
    const JobRecord *record = &state->records.items[index];
    const TrackedFile *files = state->files.items;
    if (hash_equal(record->settings, (Hash){0}))
        return (Verdict){record->built_at ? STALE_FAILED : STALE_NEW, NULL};
    if (record->built_at < state->identity_changed_at)
        return (Verdict){STALE_KILN, NULL};
    if (!hash_equal(record->settings, settings))
        return (Verdict){STALE_SETTINGS, NULL};
    FOR_EACH(uint32_t, input, record->inputs)
        if (files[*input].changed_at > record->built_at)
            return (Verdict){STALE_INPUT, &files[*input]};
    if (files[record->output].changed_at > record->built_at)
        return (Verdict){STALE_OUTPUT, &files[record->output]};
    if (files[record->reflection].changed_at > record->built_at)
        return (Verdict){STALE_OUTPUT, &files[record->reflection]};
    return (Verdict){FRESH, NULL};
}
