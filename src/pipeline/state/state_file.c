// The file is a sequence of messages, each a sealed record. The first is the whole state: a version, the fields of
// State in their order, and each array as a count and its items. A watcher appends each later one, which has the clock,
// and the files and records that have changed. There, files are named by their paths.
#include "pipeline/state/state_file.h"

#include "base/files.h"
#include "base/messages.h"

enum { STATE_VERSION = 6, LEAST_ROOM_FOR_CHANGES = 64 << 10 };

static uint32_t take_file_index(RecordReader *reader, const State *state) {
    uint32_t index = take_number(reader);
    reader->failed |= index >= state->files.count;
    return index;
}

static void take_results(Arena *arena, RecordReader *reader, JobRecord *record) {
    record->settings = take_hash(reader);
    record->built_at = take_number(reader);
    record->always_runs = take_number(reader);
    record->written_output = take_hash(reader);
    record->written_reflection = take_hash(reader);
    if (has_pdb(record))
        record->written_pdb = take_hash(reader);
    record->time.own_nanoseconds = take_wide_number(reader);
    record->time.compiles = take_compiles(arena, reader);
}

static void put_results(Buffer *out, const JobRecord *record) {
    put_hash(out, record->settings);
    put_number(out, record->built_at);
    put_number(out, record->always_runs);
    put_hash(out, record->written_output);
    put_hash(out, record->written_reflection);
    if (has_pdb(record))
        put_hash(out, record->written_pdb);
    put_wide_number(out, record->time.own_nanoseconds);
    put_compiles(out, record->time.compiles);
}

static TrackedFile take_file(RecordReader *reader) {
    TrackedFile file = {.path = take_text(reader)};
    file.seen = take_observation(reader);
    file.changed_at = take_number(reader);
    file.lacks_stage_pragma = take_number(reader);
    return file;
}

static void put_file(Buffer *out, const TrackedFile *file) {
    put_text(out, file->path);
    put_observation(out, file->seen);
    put_number(out, file->changed_at);
    put_number(out, file->lacks_stage_pragma);
}

static void take_record(RecordReader *reader, State *state) {
    JobRecord record = {0};
    record.output = take_file_index(reader, state);
    record.reflection = take_file_index(reader, state);
    record.pdb = take_file_index(reader, state);
    take_results(state->arena, reader, &record);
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
    state->folder = take_text(reader);
    state->identity = take_hash(reader);
    state->fresh_environment = take_hash(reader);
    state->clock = take_number(reader);
    state->identity_changed_at = take_number(reader);
    for (uint32_t count = take_count(reader); count; count--) {
        const char *path = take_text(reader);
        ARRAY_PUSH(state->arena, state->plan_inputs, (PlanInput){path, take_wide_number(reader)});
    }
    uint32_t count = take_count(reader);
    for (ARRAY_RESERVE(state->arena, state->files, count + count / 8); count; count--)
        ARRAY_PUSH(state->arena, state->files, take_file(reader));
    count = take_count(reader);
    for (ARRAY_RESERVE(state->arena, state->records, count); count; count--)
        take_record(reader, state);
}

static uint32_t take_changed_file(RecordReader *reader, State *state) {
    TrackedFile file = take_file(reader);
    uint32_t index = state_file(state, file.path);
    state->files.items[index].seen = file.seen;
    state->files.items[index].changed_at = file.changed_at;
    state->files.items[index].lacks_stage_pragma = file.lacks_stage_pragma;
    return index;
}

static void take_changed_record(RecordReader *reader, State *state) {
    uint32_t output = take_changed_file(reader, state), reflection = take_changed_file(reader, state),
             pdb = take_changed_file(reader, state);
    const TrackedFile *files = state->files.items;
    uint32_t index = state_record(state, (JobFiles){files[output].path, files[reflection].path, files[pdb].path});
    JobRecord *record = &state->records.items[index];
    take_results(state->arena, reader, record);
    record->inputs.count = 0;
    for (uint32_t count = take_count(reader); count; count--)
        ARRAY_PUSH(state->arena, record->inputs, take_changed_file(reader, state));
}

static void take_changes(RecordReader *reader, State *state) {
    state->fresh_environment = (Hash){0};
    state->clock = take_number(reader);
    for (uint32_t count = take_count(reader); count; count--)
        take_changed_file(reader, state);
    for (uint32_t count = take_count(reader); count; count--)
        take_changed_record(reader, state);
}

static bool take_sealed(Bytes *content, RecordReader *reader) {
    return message_take(content, reader) && !(*reader = record_unseal(reader->rest)).failed;
}

void state_load(Arena *arena, const char *path, State *state) {
    Bytes content = {0};
    file_read(arena, path, SIZE_MAX / 2, &content);
    RecordReader reader;
    *state = state_empty(arena);
    if (!take_sealed(&content, &reader))
        return;
    take_state(&reader, state);
    bool is_good = !reader.failed;
    for (; is_good && content.size && take_sealed(&content, &reader); is_good = !reader.failed)
        take_changes(&reader, state);
    state->is_whole = !reader.failed && !content.size;
    if (!is_good)
        *state = state_empty(arena);
}

// Numbers, from 1, the files that a record still names. Returns how many there are.
static uint32_t number_live_files(const State *state, uint32_t *numbers) {
    FOR_EACH(JobRecord, record, state->records) {
        if (record->is_forgotten)
            continue;
        numbers[record->output] = numbers[record->reflection] = numbers[record->pdb] = 1;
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
        put_number(out, numbers[record->output] - 1);
        put_number(out, numbers[record->reflection] - 1);
        put_number(out, numbers[record->pdb] - 1);
        put_results(out, record);
        put_number(out, record->inputs.count);
        FOR_EACH(uint32_t, input, record->inputs)
            put_number(out, numbers[*input] - 1);
    }
}

static void put_state(Buffer *out, const State *state, uint32_t *numbers) {
    put_number(out, STATE_VERSION);
    put_text(out, state->project);
    put_text(out, state->folder);
    put_hash(out, state->identity);
    put_hash(out, state->fresh_environment);
    put_number(out, state->clock);
    put_number(out, state->identity_changed_at);
    put_number(out, state->plan_inputs.count);
    FOR_EACH(PlanInput, input, state->plan_inputs) {
        put_text(out, input->path);
        put_wide_number(out, input->stamp);
    }
    put_number(out, number_live_files(state, numbers));
    for (uint32_t i = 0; i < state->files.count; i++)
        if (numbers[i])
            put_file(out, &state->files.items[i]);
    put_records(out, state, numbers);
}

// An upper bound, since a buffer that has to grow holds its content twice.
static size_t estimate_size(const State *state) {
    size_t size = 4096;
    FOR_EACH(PlanInput, input, state->plan_inputs)
        size += strlen(input->path) + sizeof *input;
    FOR_EACH(TrackedFile, file, state->files)
        size += strlen(file->path) + sizeof *file;
    FOR_EACH(JobRecord, record, state->records)
        size += record->inputs.count * sizeof(uint32_t) + record->time.compiles.count * sizeof(TimedCompile) +
                sizeof *record;
    return size;
}

static void put_changes(Buffer *out, const State *state) {
    const TrackedFile *files = state->files.items;
    put_number(out, state->clock);
    put_number(out, state->looked_files.count);
    FOR_EACH(uint32_t, file, state->looked_files)
        put_file(out, &files[*file]);
    put_number(out, state->noted_records.count);
    FOR_EACH(uint32_t, index, state->noted_records) {
        const JobRecord *record = &state->records.items[*index];
        put_file(out, &files[record->output]);
        put_file(out, &files[record->reflection]);
        put_file(out, &files[record->pdb]);
        put_results(out, record);
        put_number(out, record->inputs.count);
        FOR_EACH(uint32_t, input, record->inputs)
            put_file(out, &files[*input]);
    }
}

static Bytes sealed_message(Arena *arena, const State *state, Saving part) {
    Buffer out = {.arena = arena};
    buffer_reserve(&out, part == SAVE_WHOLE ? estimate_size(state) : 0);
    size_t start = message_begin(&out);
    if (part == SAVE_WHOLE)
        put_state(&out, state, NEW_ARRAY(arena, uint32_t, state->files.count));
    else
        put_changes(&out, state);
    record_seal_from(&out, start);
    message_end(&out, start);
    return buffer_bytes(&out);
}

static bool append_changes(Arena *arena, State *state, const char *path) {
    Bytes changes = sealed_message(arena, state, SAVE_CHANGES);
    uv_file file = changes.size <= state->room_for_changes ? file_open(path, UV_FS_O_WRONLY | UV_FS_O_APPEND) : -1;
    if (file < 0)
        return false;
    int error = descriptor_write(file, changes);
    file_close(file);
    state->room_for_changes -= changes.size;
    return !error;
}

static int write_whole(Arena *arena, State *state, const char *path) {
    Bytes whole = sealed_message(arena, state, SAVE_WHOLE);
    state->room_for_changes = MAX(whole.size / 2, (size_t)LEAST_ROOM_FOR_CHANGES);
    return file_replace(path, whole);
}

int state_save(State *state, const char *path) {
    Arena arena = {0};
    bool is_done =
        state->saving == SAVE_NOTHING || (state->saving == SAVE_CHANGES && append_changes(&arena, state, path));
    int error = is_done ? 0 : write_whole(&arena, state, path);
    arena_free(&arena);
    state->saving = error ? SAVE_WHOLE : SAVE_NOTHING;
    state->has_new_inputs = false;
    state->looked_files.count = state->noted_records.count = 0;
    return error;
}
