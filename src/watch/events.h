// The events of docs/watch.md. Each is a JSON object on one line, with its line end.
#pragma once

#include "base/diagnostics.h"
#include "project/plan.h"

Bytes event_plain(Arena *arena, const char *name);
Bytes event_removed(Arena *arena, const Job *job);
// `job` is NULL for the manifest and for checks between jobs.
Bytes event_diagnosed(Arena *arena, const char *name, const Job *job, const Diagnostics *diagnostics);
Bytes event_rebuilt(Arena *arena, const Job *job, bool module_changed, bool interface_changed,
                    const Diagnostics *warnings);
// A bundle of `size` bytes follows it.
Bytes event_module(Arena *arena, uint32_t id, size_t size);
