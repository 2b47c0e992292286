#include "watch/events.h"

#include "pipeline/state/include_graph.h"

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

Bytes event_module(Arena *arena, uint32_t id, size_t size) {
    JsonWriter json = begin(arena, "module", NULL);
    json_write_number(&json, "id", id);
    json_write_number(&json, "size", size);
    return end(&json);
}
