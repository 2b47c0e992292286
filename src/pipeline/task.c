#include "pipeline/task.h"

void task_send(Buffer *stream, const Task *task) {
    size_t start = message_begin(stream);
    put_text(stream, task->source);
    put_text(stream, task->output);
    put_number(stream, task->reading);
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
    task->output = take_text(&message);
    task->reading = take_number(&message);
    for (uint32_t count = take_count(&message); count; count--) {
        const char *key = take_text(&message);
        ARRAY_PUSH(arena, task->settings, compile_setting(key, take_text(&message)));
    }
    return true;
}

void outcome_send(Buffer *stream, const Outcome *outcome) {
    size_t start = message_begin(stream);
    put_number(stream, outcome->succeeded);
    put_number(stream, outcome->is_doubtful);
    put_number(stream, outcome->module_was_known);
    put_number(stream, outcome->work);
    put_wide_number(stream, outcome->nanoseconds);
    put_wide_number(stream, outcome->cached_size);
    put_observation(stream, outcome->output);
    put_observation(stream, outcome->reflection);
    put_number(stream, outcome->inputs.count);
    FOR_EACH(Dependency, input, outcome->inputs) {
        put_text(stream, input->path);
        put_observation(stream, input->seen);
    }
    put_diagnostics(stream, &outcome->diagnostics);
    put_bytes(stream, outcome->unpublished.output);
    put_bytes(stream, outcome->unpublished.reflection);
    message_end(stream, start);
}

bool outcome_receive(Arena *arena, Bytes *stream, Outcome *outcome) {
    RecordReader message;
    if (!message_take(stream, &message))
        return false;
    *outcome = (Outcome){.diagnostics.arena = arena};
    outcome->succeeded = take_number(&message);
    outcome->is_doubtful = take_number(&message);
    outcome->module_was_known = take_number(&message);
    outcome->work = take_number(&message);
    outcome->nanoseconds = take_wide_number(&message);
    outcome->cached_size = take_wide_number(&message);
    outcome->output = take_observation(&message);
    outcome->reflection = take_observation(&message);
    for (uint32_t count = take_count(&message); count; count--) {
        const char *path = take_text(&message);
        ARRAY_PUSH(arena, outcome->inputs, (Dependency){path, take_observation(&message)});
    }
    take_diagnostics(&message, &outcome->diagnostics);
    outcome->unpublished.output = take_bytes(&message);
    outcome->unpublished.reflection = take_bytes(&message);
    return true;
}
