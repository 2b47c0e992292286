#include "pipeline/task.h"

static size_t begin_message(Buffer *stream) {
    put_number(stream, 0);
    return stream->size;
}

static void end_message(Buffer *stream, size_t start) {
    uint32_t size = (uint32_t)(stream->size - start);
    memcpy(stream->data + start - sizeof size, &size, sizeof size);
}

static bool take_message(Bytes *stream, RecordReader *message) {
    RecordReader reader = {.rest = *stream};
    uint32_t size = take_count(&reader);
    if (reader.failed)
        return false;
    *message = (RecordReader){.rest = {reader.rest.data, size}};
    *stream = (Bytes){reader.rest.data + size, reader.rest.size - size};
    return true;
}

void stream_keep(Buffer *stream, Bytes rest) {
    if (rest.size)
        memmove(stream->data, rest.data, rest.size);
    stream->size = rest.size;
}

void task_send(Buffer *stream, const Task *task) {
    size_t start = begin_message(stream);
    put_text(stream, task->source);
    put_text(stream, task->output);
    put_number(stream, task->reading);
    put_number(stream, task->settings.count);
    FOR_EACH(Setting, setting, task->settings) {
        put_text(stream, setting->option->key);
        put_text(stream, setting->value);
    }
    end_message(stream, start);
}

bool task_receive(Arena *arena, Bytes *stream, Task *task) {
    RecordReader message;
    if (!take_message(stream, &message))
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
    size_t start = begin_message(stream);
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
    end_message(stream, start);
}

bool outcome_receive(Arena *arena, Bytes *stream, Outcome *outcome) {
    RecordReader message;
    if (!take_message(stream, &message))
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
