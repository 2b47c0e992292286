#include "pipeline/finish/finish_log.h"

#include "base/files.h"

WrittenArtifact finish_log_find(const FinishLog *log, const char *path) {
    const WrittenArtifact *found = map_get(&log->by_path, bytes_of(path));
    return found ? *found : (WrittenArtifact){0};
}

bool finish_log_has_passed(const FinishLog *log, Hash check) {
    return map_get(&log->passed, bytes_of_hash(&check));
}

void finish_log_pass(FinishLog *log, Hash check) {
    log->passed.arena = log->arena;
    map_entry(&log->passed, bytes_of_hash(&check))->value = log->arena;
}

FinishLog finish_log_load(Arena *arena, const char *path) {
    FinishLog log = {.arena = arena, .by_path.arena = arena};
    Bytes sealed;
    if (file_read(arena, path, SIZE_MAX / 2, &sealed) != 0)
        return log;
    RecordReader reader = record_unseal(sealed);
    for (uint32_t count = take_count(&reader); count > 0; count--) {
        WrittenArtifact written = {.path = take_text(&reader)};
        written.name = take_optional_text(&reader);
        written.inputs = take_hash(&reader);
        written.content = take_observation(&reader);
        ARRAY_PUSH(arena, log.written, written);
    }
    for (uint32_t count = take_count(&reader); count > 0; count--)
        finish_log_pass(&log, take_hash(&reader));
    FOR_EACH(WrittenArtifact, written, log.written)
        map_entry_in_place(&log.by_path, bytes_of(written->path))->value = written;
    return reader.failed ? (FinishLog){.arena = arena} : log;
}

int finish_log_save(const FinishLog *log, const char *path) {
    if (!log->written.count && !log->passed.count) {
        file_remove(path);
        return 0;
    }
    Buffer record = {.arena = log->arena};
    put_number(&record, log->written.count);
    FOR_EACH(const WrittenArtifact, written, log->written) {
        put_text(&record, written->path);
        put_optional_text(&record, written->name);
        put_hash(&record, written->inputs);
        put_observation(&record, written->content);
    }
    put_number(&record, log->passed.count);
    for (uint32_t i = 0; i < log->passed.capacity; i++)
        if (log->passed.entries[i].key)
            buffer_append(&record, log->passed.entries[i].key, sizeof(Hash));
    return file_publish(path, record_seal(&record));
}
