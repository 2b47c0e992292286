// The include graph of a plan, from a scan of each permutation's directives. Nothing is compiled or written.
#pragma once

#include "base/json.h"
#include "project/plan.h"

typedef enum GraphFormat { GRAPH_TEXT, GRAPH_DOT, GRAPH_JSON } GraphFormat;

// Prints the graph of the named shaders, or of all. Returns false if a scan met errors, which go to `diagnostics`.
bool graph_print(const Plan *plan, Strings shaders, GraphFormat format, Diagnostics *diagnostics);

// Writes the members that name a job into an open object.
void json_write_job(JsonWriter *json, const Job *job);

// For each of these jobs, the files that it reads, with its source first. Errors are left for the build to report.
const Strings *scan_inputs(Arena *arena, const Plan *plan, Words jobs);
