#include "pipeline/worker/task.h"

Task task_of(Arena *arena, const Job *job) {
    return (Task){job->source, job_files(job), .settings = job_settings(arena, job)};
}

// A look-up counts for neither part, since it may wait for a server or for another worker's compile.
JobTime outcome_time(const Outcome *outcome) {
    const uint64_t *ends = outcome->step_ends;
    uint64_t obtained_at = MAX(ends[STEP_LOOK_UP], ends[STEP_COMPILE]);
    return (JobTime){outcome->nanoseconds - (obtained_at ? obtained_at - ends[STEP_PREPROCESS] : 0), outcome->compiles};
}

static void put_dependencies(Buffer *stream, Dependencies dependencies) {
    put_number(stream, dependencies.count);
    FOR_EACH(const Dependency, dependency, dependencies) {
        put_text(stream, dependency->path);
        put_observation(stream, dependency->seen);
    }
}

static Dependencies take_dependencies(Arena *arena, RecordReader *message) {
    Dependencies dependencies = {0};
    for (uint32_t count = take_count(message); count; count--) {
        const char *path = take_text(message);
        ARRAY_PUSH(arena, dependencies, (Dependency){path, take_observation(message)});
    }
    return dependencies;
}

void setup_send(Buffer *stream, const WorkerSetup *setup) {
    size_t start = message_begin(stream);
    put_optional_text(stream, setup->cache_folder);
    put_shared_cache(stream, &setup->shared);
    put_dependencies(stream, setup->known_files);
    message_end(stream, start);
}

bool setup_receive(Arena *arena, uv_file channel, WorkerSetup *setup) {
    RecordReader message = message_receive(arena, channel);
    setup->cache_folder = take_optional_text(&message);
    setup->shared = take_shared_cache(&message);
    setup->known_files = take_dependencies(arena, &message);
    return !message.failed;
}

void task_send(Buffer *stream, const Task *task) {
    size_t start = message_begin(stream);
    put_text(stream, task->source);
    put_text(stream, task->files.module);
    put_optional_text(stream, task->files.reflection);
    put_optional_text(stream, task->files.pdb);
    put_number(stream, task->generation);
    put_number(stream, task->is_warm_up);
    put_number(stream, task->may_fetch);
    put_number(stream, task->returns_entry);
    put_number(stream, task->defers);
    put_optional_text(stream, task->farm_result);
    put_number(stream, task->settings.count);
    FOR_EACH(Setting, setting, task->settings) {
        put_text(stream, setting->option->key);
        put_text(stream, setting->value);
    }
    message_end(stream, start);
}

bool task_receive(Arena *arena, Bytes *stream, Task *task) {
    RecordReader message;
    if (!message_take(stream, &message))
        return false;
    *task = (Task){0};
    task->source = take_text(&message);
    task->files.module = take_text(&message);
    task->files.reflection = take_optional_text(&message);
    task->files.pdb = take_optional_text(&message);
    task->generation = take_number(&message);
    task->is_warm_up = take_number(&message);
    task->may_fetch = take_number(&message);
    task->returns_entry = take_number(&message);
    task->defers = take_number(&message);
    task->farm_result = take_optional_text(&message);
    for (uint32_t count = take_count(&message); count; count--) {
        const char *key = take_text(&message);
        ARRAY_PUSH(arena, task->settings, compile_setting(key, take_text(&message)));
    }
    return true;
}

void outcome_send(Buffer *stream, const Outcome *outcome) {
    size_t start = message_begin(stream);
    put_number(stream, outcome->succeeded);
    put_number(stream, outcome->inputs_changed_meanwhile);
    put_number(stream, outcome->always_runs);
    put_number(stream, outcome->module_was_known);
    put_number(stream, outcome->work);
    put_wide_number(stream, outcome->started_at);
    put_wide_number(stream, outcome->nanoseconds);
    for (JobStep step = 0; step < STEP_COUNT; step++)
        put_wide_number(stream, outcome->step_ends[step]);
    put_compiles(stream, outcome->compiles);
    put_wide_number(stream, outcome->cached_size);
    put_observation(stream, outcome->output);
    put_observation(stream, outcome->reflection);
    put_observation(stream, outcome->pdb);
    put_dependencies(stream, outcome->inputs);
    put_diagnostics(stream, &outcome->diagnostics);
    put_bytes(stream, outcome->unpublished.output);
    put_bytes(stream, outcome->unpublished.reflection);
    put_hash(stream, outcome->key);
    put_bytes(stream, outcome->entry);
    put_optional_text(stream, outcome->error.text);
    put_number(stream, outcome->error.is_lasting);
    message_end(stream, start);
}

bool outcome_receive(Arena *arena, Bytes *stream, Outcome *outcome) {
    RecordReader message;
    if (!message_take(stream, &message))
        return false;
    *outcome = (Outcome){.diagnostics.arena = arena};
    outcome->succeeded = take_number(&message);
    outcome->inputs_changed_meanwhile = take_number(&message);
    outcome->always_runs = take_number(&message);
    outcome->module_was_known = take_number(&message);
    outcome->work = take_number(&message);
    outcome->started_at = take_wide_number(&message);
    outcome->nanoseconds = take_wide_number(&message);
    for (JobStep step = 0; step < STEP_COUNT; step++)
        outcome->step_ends[step] = take_wide_number(&message);
    outcome->compiles = take_compiles(arena, &message);
    outcome->cached_size = take_wide_number(&message);
    outcome->output = take_observation(&message);
    outcome->reflection = take_observation(&message);
    outcome->pdb = take_observation(&message);
    outcome->inputs = take_dependencies(arena, &message);
    take_diagnostics(&message, &outcome->diagnostics);
    outcome->unpublished.output = take_bytes(&message);
    outcome->unpublished.reflection = take_bytes(&message);
    outcome->key = take_hash(&message);
    outcome->entry = take_bytes(&message);
    outcome->error.text = take_optional_text(&message);
    outcome->error.is_lasting = take_number(&message);
    return true;
}
