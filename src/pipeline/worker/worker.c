#include "pipeline/worker/worker.h"

#include "base/files.h"
#include "base/path.h"
#include "container/container.h"
#include "pipeline/worker/producer.h"
#include "platform/platform.h"
#include "project/plan.h"

static Observation publish(Outcome *outcome, const char *path, Bytes content) {
    Stamp stamp = STAMP_UNSETTLED;
    int error = outcome->succeeded ? publish_and_stamp(path, content, &stamp) : 0;
    if (error) {
        diagnose(&outcome->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = path}, "cannot write it: %s",
                 uv_strerror(error));
        outcome->succeeded = false;
    }
    return outcome->succeeded ? (Observation){stamp, hash_bytes(content)} : (Observation){0};
}

// Equal jobs share a product, in the caches too, so only here does the module learn its PDB's name. Returns the PDB.
static Bytes split_off_pdb(Outcome *outcome, const char *path, Bytes *module) {
    Arena *arena = outcome->diagnostics.arena;
    Container container;
    if (!container_read(arena, *module, &container) || !container_part(container, "ILDB").data ||
        !shader_hash_of(container).data) {
        diagnose(&outcome->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = path},
                 "the compiler has left no debug information for this PDB in its output");
        outcome->succeeded = false;
        return (Bytes){0};
    }
    add_debug_name(arena, &container, path_name(path));
    Bytes pdb = debug_database(arena, container);
    container_set(arena, &container, "ILDB", (Bytes){0});
    *module = container_write(arena, container);
    return pdb;
}

// The module comes last, so that whoever sees it change finds its other files there.
void outcome_publish(Outcome *outcome, JobFiles files, JobOutput product) {
    Bytes pdb = files.pdb && outcome->succeeded ? split_off_pdb(outcome, files.pdb, &product.output) : (Bytes){0};
    outcome->reflection = publish(outcome, reflection_of(outcome->diagnostics.arena, files), product.reflection);
    outcome->pdb = files.pdb ? publish(outcome, files.pdb, pdb) : (Observation){0};
    outcome->output = publish(outcome, files.module, product.output);
}

static bool serve_task(Producer *producer, Arena *arena, const Task *task) {
    uint64_t start = uv_hrtime();
    Outcome outcome;
    JobOutput product = produce(producer, arena, task, &outcome);
    if (task->generation)
        outcome.unpublished = product;
    else if (!task->is_warm_up)
        outcome_publish(&outcome, task->files, product);
    outcome.started_at = start;
    outcome.step_ends[STEP_STORE] = uv_hrtime();
    outcome.nanoseconds = outcome.step_ends[STEP_STORE] - start;
    Buffer answer = {.arena = arena};
    outcome_send(&answer, &outcome);
    return descriptor_write(WORKER_CHANNEL, buffer_bytes(&answer)) == 0;
}

static void serve_tasks(Producer *producer, Arena *stream_arena) {
    Arena job_arena = {0};
    Buffer stream = {.arena = stream_arena};
    for (bool is_connected = true; is_connected && descriptor_read_some(WORKER_CHANNEL, &stream) > 0;) {
        Bytes unread = buffer_bytes(&stream);
        for (Task task; is_connected && task_receive(&job_arena, &unread, &task); arena_reset(&job_arena))
            is_connected = serve_task(producer, &job_arena, &task);
        stream_keep(&stream, unread);
    }
    arena_free(&job_arena);
}

void worker_serve(void) {
    platform_follow_parent();
    if (platform_peer_has_gone(WORKER_CHANNEL)) // the build was killed before the call above
        return;
    uv_disable_stdio_inheritance(); // an outside compiler must not hold the channel open
    Arena arena = {0};
    WorkerSetup setup;
    if (setup_receive(&arena, WORKER_CHANNEL, &setup)) {
        Producer producer;
        producer_start(&producer, &setup);
        serve_tasks(&producer, &arena);
        producer_end(&producer);
    }
    arena_free(&arena);
}
