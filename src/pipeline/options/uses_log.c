// The log is a list of inputs, and then a record for each source, which has its inputs as indices into that list.
#include "pipeline/options/uses_log.h"

#include "base/files.h"

typedef struct InputTable {
    Map indices; // counted from 1
    Dependencies inputs;
    Buffer key;
} InputTable;

static uint32_t index_of(InputTable *table, const Dependency *input) {
    Arena *arena = table->indices.arena;
    table->key.size = 0;
    put_text(&table->key, input->path);
    put_hash(&table->key, input->seen.hash);
    MapEntry *entry = map_entry(&table->indices, buffer_bytes(&table->key));
    if (!entry->value) {
        ARRAY_PUSH(arena, table->inputs, (Dependency){text_copy(arena, input->path), input->seen});
        entry->value = (void *)(uintptr_t)table->inputs.count;
    }
    return (uint32_t)(uintptr_t)entry->value - 1;
}

static InputTable table_of(Arena *arena, SourceUsesList sources) {
    InputTable table = {.indices.arena = arena, .key.arena = arena};
    FOR_EACH(const SourceUses, source, sources)
        FOR_EACH(const Dependency, input, source->inputs)
            index_of(&table, input);
    return table;
}

Dependencies uses_log_inputs(Arena *arena, SourceUsesList sources) {
    return table_of(arena, sources).inputs;
}

static void put_source(Buffer *record, InputTable *table, const SourceUses *source) {
    put_number(record, source->inputs.count);
    FOR_EACH(const Dependency, input, source->inputs)
        put_number(record, index_of(table, input));
    put_number(record, source->step);
    FOR_EACH(const OptionUse, option, source->options) {
        put_number(record, option->use);
        put_number(record, option->may_be_read);
        put_optional_text(record, option->test.file);
        put_number(record, option->test.line);
        put_number(record, option->test.column);
        put_optional_text(record, option->test.source_line);
    }
    put_number(record, source->tested_macros.count);
    FOR_EACH(const char *const, macro, source->tested_macros)
        put_text(record, *macro);
}

Bytes uses_log_text(Arena *arena, SourceUsesList sources) {
    InputTable table = table_of(arena, sources);
    Buffer log = {.arena = arena}, record = {.arena = arena};
    put_number(&log, table.inputs.count);
    FOR_EACH(const Dependency, input, table.inputs) {
        put_text(&log, input->path);
        put_hash(&log, input->seen.hash);
    }
    put_number(&log, sources.count);
    FOR_EACH(const SourceUses, source, sources) {
        record.size = 0;
        put_source(&record, &table, source);
        put_hash(&log, source->key);
        put_bytes(&log, buffer_bytes(&record));
    }
    return record_seal(&log);
}

// An input that has changed has no path.
static void take_source(Arena *arena, RecordReader record, Dependencies table, SourceUses *source) {
    Dependencies inputs = {0};
    for (uint32_t count = take_count(&record); count > 0; count--) {
        uint32_t index = take_number(&record);
        if (index >= table.count || !table.items[index].path)
            return;
        ARRAY_PUSH(arena, inputs, table.items[index]);
    }
    source->inputs = inputs;
    source->step = (ScanStep)take_number(&record);
    FOR_EACH(OptionUse, option, source->options) {
        option->use = (UseLevel)take_number(&record);
        option->may_be_read = take_number(&record);
        option->test.file = take_optional_text(&record);
        option->test.line = take_number(&record);
        option->test.column = take_number(&record);
        option->test.source_line = take_optional_text(&record);
    }
    for (uint32_t count = take_count(&record); count > 0; count--)
        ARRAY_PUSH(arena, source->tested_macros, take_text(&record));
}

void uses_log_restore(Arena *arena, const char *path, State *state, SourceUsesList sources) {
    Bytes content = {0};
    file_read(arena, path, SIZE_MAX / 2, &content);
    RecordReader log = record_unseal(content);
    Dependencies table = {0};
    for (uint32_t count = take_count(&log); count > 0; count--) {
        const char *query = take_text(&log);
        const TrackedFile *file = state_find_file(state, query);
        Observation seen = file ? file->seen : observe_query(query);
        ARRAY_PUSH(arena, table, (Dependency){hash_equal(take_hash(&log), seen.hash) ? query : NULL, seen});
    }
    Map records = {.arena = arena};
    for (uint32_t count = take_count(&log); count > 0; count--) {
        Hash key = take_hash(&log);
        Bytes record = take_bytes(&log);
        map_entry(&records, bytes_of_hash(&key))->value = arena_copy(arena, &record, sizeof record);
    }
    FOR_EACH(SourceUses, source, sources) {
        const Bytes *record = map_get(&records, bytes_of_hash(&source->key));
        if (record && !log.failed)
            take_source(arena, (RecordReader){.rest = *record}, table, source);
    }
}
