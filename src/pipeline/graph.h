// The include graph of a plan, from a scan of each permutation's directives. Nothing is compiled or written.
#pragma once

#include "base/file_uses.h"
#include "base/json.h"
#include "project/plan.h"

typedef enum GraphFormat { GRAPH_TEXT, GRAPH_DOT, GRAPH_JSON } GraphFormat;

// Prints the graph of the named shaders, or of all. Returns false if a scan met errors, which go to `diagnostics`.
bool graph_print(const Plan *plan, Strings shaders, GraphFormat format, Diagnostics *diagnostics);

// Writes the members that name a job into an open object.
void json_write_job(JsonWriter *json, const Job *job);

// Notes the sources and includes of these jobs as read, without building.
void graph_note_inputs(const Job *const *jobs, uint32_t count, FileUses *uses);
