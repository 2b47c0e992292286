#include "pipeline/schedule/trace.h"

#include "project/output_folders.h"

#include <stdio.h>

enum { PROCESS = 1, FIRST_WORKER_TRACK = 2, FIRST_FARM_TRACK = 1000 };

static void open_event(JsonWriter *json, const char *name, const char *type, uint32_t track) {
    json_open_object(json, NULL);
    json_write_text(json, "name", name);
    json_write_text(json, "ph", type);
    json_write_number(json, "pid", PROCESS);
    json_write_number(json, "tid", track);
}

static void write_name(JsonWriter *json, const char *what, uint32_t track, const char *name) {
    open_event(json, what, "M", track);
    json_open_object(json, "args");
    json_write_text(json, "name", name);
    json_close_object(json);
    json_close_object(json);
}

static uint32_t use_track(Trace *trace, const char *kind, uint32_t first_track, uint32_t index) {
    char name[32];
    snprintf(name, sizeof name, "%s %u", kind, index + 1);
    MapEntry *known = map_entry(&trace->tracks, bytes_of(name));
    if (!known->value)
        write_name(&trace->json, "thread_name", first_track + index, name);
    known->value = trace;
    return first_track + index;
}

// Both ends are rounded alike, so that spans which nest or touch still do.
static void write_span(Trace *trace, uint32_t track, const char *name, const char *category, uint64_t start,
                       uint64_t end) {
    uint64_t from = (start - trace->origin) / 1000, to = (end - trace->origin) / 1000;
    open_event(&trace->json, name, "X", track);
    json_write_text(&trace->json, "cat", category);
    json_write_number(&trace->json, "ts", from);
    json_write_number(&trace->json, "dur", to - from);
    json_close_object(&trace->json);
}

Trace *trace_start(Arena *arena, uint64_t origin) {
    Trace *trace = NEW(arena, Trace);
    *trace = (Trace){.json.text.arena = arena, .origin = origin, .tracks.arena = arena};
    json_open_object(&trace->json, NULL);
    json_open_array(&trace->json, "traceEvents");
    write_span(trace, PROCESS, "kiln build", "phase", origin, origin); // is_kilns_trace looks for this
    write_name(&trace->json, "process_name", PROCESS, "kiln build");
    write_name(&trace->json, "thread_name", PROCESS, "build");
    return trace;
}

void trace_phase(Trace *trace, const char *name, uint64_t start) {
    if (trace)
        write_span(trace, PROCESS, name, "phase", start, uv_hrtime());
}

void trace_farm_batch(Trace *trace, uint32_t slot, const char *name, uint64_t start) {
    if (trace)
        write_span(trace, use_track(trace, "launcher", FIRST_FARM_TRACK, slot), name, "batch", start, uv_hrtime());
}

void trace_job(Trace *trace, const char *label, const Outcome *outcome) {
    static const char *const steps[STEP_COUNT] = {"preprocess", "look up", "compile", "store"};
    static const char *const works[WORK_COUNT] = {"compiled", "equal", "cached", "fetched", "farmed", "deferred"};
    if (!trace)
        return;
    uint32_t track = use_track(trace, "worker", FIRST_WORKER_TRACK, outcome->worker);
    uint64_t start = outcome->started_at;
    const char *category = outcome->succeeded || outcome->work == WORK_DEFERRED ? works[outcome->work] : "failed";
    write_span(trace, track, label, category, start, start + outcome->nanoseconds);
    for (JobStep step = 0; step < STEP_COUNT; step++) {
        if (outcome->step_ends[step]) {
            write_span(trace, track, steps[step], "step", start, outcome->step_ends[step]);
            start = outcome->step_ends[step];
        }
    }
}

Bytes trace_end(Trace *trace) {
    json_close_array(&trace->json);
    json_close_object(&trace->json);
    return buffer_bytes(&trace->json.text);
}

bool is_kilns_trace(Bytes text) {
    return text_starts_with(text.data, TRACE_START);
}
