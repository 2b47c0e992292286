#include "pipeline/schedule/events.h"

#include "pipeline/state/include_graph.h"

#include <stdio.h>

static JsonWriter begin(Arena *arena, const char *name, const Job *job) {
    JsonWriter json = {.text.arena = arena};
    json_open_object(&json, NULL);
    json_write_text(&json, "event", name);
    if (job)
        json_write_job(&json, job);
    return json;
}

static Bytes end(JsonWriter *json) {
    json_close_object(json);
    buffer_append_char(&json->text, '\n');
    return buffer_bytes(&json->text);
}

static void write_diagnostics(JsonWriter *json, const Diagnostics *diagnostics) {
    static const char *const severities[] = {"note", "warning", "error", "unsupported"};
    json_open_array(json, "diagnostics");
    FOR_EACH(const KilnDiagnostic, diagnostic, diagnostics->list) {
        json_open_object(json, NULL);
        json_write_text(json, "severity", severities[diagnostic->severity]);
        json_write_text(json, "file", diagnostic->location.file);
        json_write_number(json, "line", diagnostic->location.line);
        json_write_number(json, "column", diagnostic->location.column);
        json_write_text(json, "message", diagnostic->message);
        json_close_object(json);
    }
    json_close_array(json);
}

Bytes event_plain(Arena *arena, const char *name) {
    JsonWriter json = begin(arena, name, NULL);
    return end(&json);
}

Bytes event_removed(Arena *arena, const Job *job) {
    JsonWriter json = begin(arena, "removed", job);
    return end(&json);
}

Bytes event_diagnosed(Arena *arena, const char *name, const Job *job, const Diagnostics *diagnostics) {
    JsonWriter json = begin(arena, name, job);
    write_diagnostics(&json, diagnostics);
    return end(&json);
}

Bytes event_rebuilt(Arena *arena, const Job *job, bool module_changed, bool interface_changed,
                    const Diagnostics *warnings) {
    JsonWriter json = begin(arena, "rebuilt", job);
    json_write_flag(&json, "module_changed", module_changed);
    json_write_flag(&json, "interface_changed", interface_changed);
    write_diagnostics(&json, warnings);
    return end(&json);
}

Bytes event_stale(Arena *arena, const Job *job, const char *reason) {
    JsonWriter json = begin(arena, "stale", job);
    json_write_text(&json, "reason", reason);
    return end(&json);
}

Bytes event_outcome(Arena *arena, const Job *job, const Outcome *outcome) {
    static const char *const origins[WORK_COUNT] = {[WORK_COMPILED] = "compiler",
                                                    [WORK_SHARED] = "equal job",
                                                    [WORK_CACHED] = "cache",
                                                    [WORK_FETCHED] = "shared cache",
                                                    [WORK_FARMED] = "farm"};
    JsonWriter json = begin(arena, outcome->succeeded ? "rebuilt" : "failed", job);
    if (outcome->succeeded)
        json_write_text(&json, "from", origins[outcome->work]);
    else
        json_write_text(&json, "command", job_command(arena, job));
    json_write_number(&json, "microseconds", outcome->nanoseconds / 1000);
    write_diagnostics(&json, &outcome->diagnostics);
    return end(&json);
}

Bytes event_written(Arena *arena, const char *path, size_t size) {
    JsonWriter json = begin(arena, "written", NULL);
    json_write_text(&json, "file", path);
    json_write_number(&json, "size", size);
    return end(&json);
}

Bytes event_finished(Arena *arena, bool succeeded, JobCounts counts) {
    JsonWriter json = begin(arena, "finished", NULL);
    json_write_flag(&json, "succeeded", succeeded);
    json_write_number(&json, "rebuilt", counts.rebuilt);
    json_write_number(&json, "failed", counts.failed);
    json_write_number(&json, "not_run", counts.not_run);
    return end(&json);
}

void event_print(Bytes event) {
    fputs(event.data, stdout);
    fflush(stdout);
}

Bytes event_module(Arena *arena, uint32_t id, size_t size) {
    JsonWriter json = begin(arena, "module", NULL);
    json_write_number(&json, "id", id);
    json_write_number(&json, "size", size);
    return end(&json);
}
