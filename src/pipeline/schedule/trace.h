// A build's timeline in the Trace Event Format, which Perfetto opens. Times are uv_hrtime's, which all processes share.
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "pipeline/worker/task.h"

typedef struct Trace {
    JsonWriter json;
    uint64_t origin;
    Map tracks; // a name to its number
} Trace;

Trace *trace_start(Arena *arena, uint64_t origin);

// With no trace these three do nothing. The first two note a span that ends now.
void trace_phase(Trace *trace, const char *name, uint64_t start);
void trace_farm_batch(Trace *trace, uint32_t slot, const char *name, uint64_t start);
void trace_job(Trace *trace, const char *label, const Outcome *outcome);

Bytes trace_end(Trace *trace);
// Whether Kiln wrote this text, and may therefore replace or remove it.
bool is_kilns_trace(Bytes text);
