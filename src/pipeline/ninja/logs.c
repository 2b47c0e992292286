// .ninja_deps is a signature, a version and records. Each record starts with its size in four bytes.
//
//   a path:        its text, padded with NULs to four bytes; then ~id, where ids count the path records from 0
//   dependencies:  the size has its top bit set; the output's id; its time in eight bytes; the inputs' ids
//
// A line of .ninja_log has the start, the end, the output's time, its path and its command's hash, between tabs.
#include "pipeline/ninja/logs.h"

#include <inttypes.h>

#define DEPENDENCIES_FLAG 0x80000000u

enum { DEPS_LOG_VERSION = 4 };

typedef struct DepsLog {
    Buffer content;
    uint32_t path_count;
} DepsLog;

static uint32_t put_path(DepsLog *log, const char *path) {
    size_t length = strlen(path), padded = ROUND_UP(length, sizeof(uint32_t));
    put_number(&log->content, (uint32_t)(padded + sizeof(uint32_t)));
    buffer_append(&log->content, path, length);
    buffer_append(&log->content, "\0\0\0", padded - length);
    put_number(&log->content, ~log->path_count);
    return log->path_count++;
}

// Ninja distrusts a record that is older than its output. These hold until Kiln replaces them, so they never are.
static void put_dependencies(DepsLog *log, const char *output, Words includes) {
    if (!output)
        return;
    uint32_t id = put_path(log, output);
    put_number(&log->content, DEPENDENCIES_FLAG | (uint32_t)((3 + includes.count) * sizeof(uint32_t)));
    put_number(&log->content, id);
    put_wide_number(&log->content, INT64_MAX);
    buffer_append(&log->content, includes.items, includes.count * sizeof(uint32_t));
}

Bytes deps_log_content(const NinjaGraph *graph) {
    DepsLog log = {.content.arena = graph->arena};
    buffer_append_text(&log.content, "# ninjadeps\n");
    put_number(&log.content, DEPS_LOG_VERSION);
    FOR_EACH(const char *, include, graph->includes) // first, so that their ids are their indices
        put_path(&log, *include);
    for (const NinjaJob *job = graph->jobs; job < graph->jobs + graph->workspace->plan.jobs.count; job++) {
        put_dependencies(&log, job->module, job->includes);
        put_dependencies(&log, job->reflection, job->includes);
        put_dependencies(&log, job->pdb, job->includes);
    }
    FOR_EACH(const NinjaEdge, edge, graph->edges)
        put_dependencies(&log, edge->kind == EDGE_COMPILE ? edge_marker(graph, edge) : NULL, (Words){0});
    return buffer_bytes(&log.content);
}

Bytes build_log_content(const NinjaGraph *graph, const bool *is_edge_due, Bytes old, int64_t time) {
    Buffer log = {.arena = graph->arena};
    buffer_format(&log, "%.*s\n", (int)strcspn(old.data, "\n"), old.data);
    const char *times = text_format(graph->arena, "0\t0\t%" PRId64 "\t", time);
    for (uint32_t i = 0; i < graph->edges.count; i++) {
        Strings outputs = is_edge_due[i] ? (Strings){0} : edge_outputs(graph, &graph->edges.items[i]);
        FOR_EACH(const char *, output, outputs) {
            buffer_append_text(&log, times);
            buffer_append_text(&log, *output);
            buffer_append_text(&log, "\t0\n");
        }
    }
    return buffer_bytes(&log);
}
