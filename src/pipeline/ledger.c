#include "pipeline/ledger.h"

#include "base/files.h"

bool ledger_has_passed(const Ledger *ledger, Hash check) {
    return map_get(&ledger->passed, bytes_of_hash(&check));
}

void ledger_pass(Ledger *ledger, Hash check) {
    ledger->passed.arena = ledger->arena;
    map_entry(&ledger->passed, bytes_of_hash(&check))->value = ledger->arena;
}

Ledger ledger_load(Arena *arena, const char *path) {
    Ledger ledger = {.arena = arena};
    Bytes sealed;
    if (file_read(arena, path, SIZE_MAX / 2, &sealed) != 0)
        return ledger;
    RecordReader reader = record_unseal(sealed);
    for (uint32_t count = take_count(&reader); count > 0; count--) {
        Written written = {.name = take_text(&reader)};
        written.inputs = take_hash(&reader);
        written.content = take_hash(&reader);
        ARRAY_PUSH(arena, ledger.written, written);
    }
    for (uint32_t count = take_count(&reader); count > 0; count--)
        ledger_pass(&ledger, take_hash(&reader));
    return reader.failed ? (Ledger){.arena = arena} : ledger;
}

int ledger_save(const Ledger *ledger, const char *path) {
    if (!ledger->written.count && !ledger->passed.count) {
        file_remove(path);
        return 0;
    }
    Buffer record = {.arena = ledger->arena};
    put_number(&record, ledger->written.count);
    FOR_EACH(const Written, written, ledger->written) {
        put_text(&record, written->name);
        put_hash(&record, written->inputs);
        put_hash(&record, written->content);
    }
    put_number(&record, ledger->passed.count);
    for (uint32_t i = 0; i < ledger->passed.capacity; i++)
        if (ledger->passed.entries[i].key)
            buffer_append(&record, ledger->passed.entries[i].key, sizeof(Hash));
    return file_publish(path, record_seal(&record));
}
