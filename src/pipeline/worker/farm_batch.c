#include "pipeline/worker/farm_batch.h"

#include "base/files.h"
#include "pipeline/state/identity.h"
#include "pipeline/worker/producer.h"

Buffer farm_batch_start(Arena *arena, Hash identity) {
    Buffer batch = {.arena = arena};
    put_hash(&batch, identity);
    return batch;
}

static void run_tasks(Producer *producer, Bytes tasks, Buffer *result) {
    Arena arena = {0};
    for (Task task; task_receive(&arena, &tasks, &task); arena_reset(&arena)) {
        Outcome outcome;
        task.returns_entry = true;
        produce(producer, &arena, &task, &outcome);
        put_hash(result, outcome.key);
        put_bytes(result, outcome.entry);
    }
    arena_free(&arena);
}

const char *farm_batch_run(Arena *arena, const char *batch, const char *result) {
    Bytes content = {0};
    int error = file_read(arena, batch, INT32_MAX, &content);
    RecordReader reader = record_unseal(content);
    if (reader.failed)
        return text_format(arena, "cannot read the batch '%s' on this machine: %s", batch,
                           error ? uv_strerror(error) : "it is damaged");
    if (!hash_equal(take_hash(&reader), kiln_identity()))
        return "this machine has another build of Kiln than the one that made the batch";
    Producer producer;
    Buffer entries = {.arena = arena};
    WorkerSetup without_caches = {0};
    producer_start(&producer, &without_caches);
    run_tasks(&producer, reader.rest, &entries);
    producer_end(&producer);
    error = file_write(result, record_seal(&entries));
    return error ? text_format(arena, "cannot write '%s': %s", result, uv_strerror(error)) : NULL;
}
