#include "pipeline/ninja/ninja.h"

#include "base/files.h"
#include "pipeline/ninja/logs.h"
#include "platform/platform.h"

// An output folder may be one that has another build system's build.ninja.
bool ninja_check_destination(Workspace *workspace) {
    const char *path = in_output(workspace, NINJA_FILE), *obstacle = NULL;
    bool has_had_kilns = file_exists(in_output(workspace, NINJA_DYNDEP_FILE));
    if (!build_file_is_possible(workspace))
        obstacle = "the path of Kiln or of the project has a line break, which Ninja cannot express";
    else if (is_foreign_ninja_file(path, has_had_kilns))
        obstacle = "Kiln did not write this file, and will not replace it; remove it, or choose another 'output'";
    if (obstacle)
        diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = path}, "%s", obstacle);
    return !obstacle;
}

static bool write_file(Workspace *workspace, const char *name, Bytes content) {
    const char *path = in_output(workspace, name);
    return workspace_check(workspace, file_publish(path, content), "write", path);
}

bool ninja_write_dyndep(Workspace *workspace, const char *name, bool must_reload) {
    Buffer text = {.arena = workspace->arena};
    buffer_format(&text, "ninja_dyndep_version = 1\nbuild %s: dyndep", name);
    if (must_reload)
        buffer_format(&text, " | %s-always", name);
    buffer_append_char(&text, '\n');
    return write_file(workspace, NINJA_DYNDEP_FILE, buffer_bytes(&text));
}

static bool update_markers(Workspace *workspace, const NinjaGraph *graph, const bool *is_due) {
    for (uint32_t i = 0; i < graph->edges.count; i++) {
        const char *path = in_output(workspace, edge_marker(graph, &graph->edges.items[i]));
        int error = is_due[i] ? file_remove(path) : 0;
        if (error != UV_ENOENT && !workspace_check(workspace, error, "remove", path))
            return false;
        if (!is_due[i])
            make_marker(path);
    }
    return true;
}

bool ninja_reserve_logs(Workspace *workspace) {
    bool was_reserved = file_exists(in_output(workspace, NINJA_PROCESS_FILE));
    write_file(workspace, NINJA_PROCESS_FILE, bytes_of(text_format(workspace->arena, "%d", (int)uv_os_getppid())));
    return !was_reserved;
}

static bool is_ninja_running(Workspace *workspace) {
    Bytes text;
    uint32_t process;
    return file_read(workspace->arena, in_output(workspace, NINJA_PROCESS_FILE), 32, &text) == 0 &&
           text_to_number(text.data, &process) && (int)process > 0 && uv_kill((int)process, 0) != UV_ESRCH;
}

// Until Ninja has run here there is no build log, and the deps log changes only with the graph.
static bool update_logs(Workspace *workspace, const NinjaGraph *graph, const bool *is_due, bool has_changed) {
    Bytes old;
    bool has_ninja_run = file_read(graph->arena, in_output(workspace, NINJA_BUILD_LOG), SIZE_MAX / 2, &old) == 0;
    const char *deps = in_output(workspace, NINJA_DEPS_LOG);
    if ((!has_ninja_run && !has_changed && file_exists(deps)) || is_ninja_running(workspace))
        return true;
    file_remove(in_output(workspace, NINJA_PROCESS_FILE));
    if (!workspace_check(workspace, file_replace(deps, deps_log_content(graph)), "write", deps))
        return false;
    uv_stat_t written; // its time is the file system's "now", which may lag behind the wall clock
    if (!has_ninja_run || file_status(deps, &written) != 0)
        return true;
    int64_t now = platform_ninja_time(written.st_mtim);
    return write_file(workspace, NINJA_BUILD_LOG, build_log_content(graph, is_due, old, now));
}

bool ninja_update(Workspace *workspace, const Finishing *finishing, bool is_under_ninja) {
    Arena arena = {0};
    NinjaGraph graph = ninja_graph_create(&arena, workspace, finishing);
    const bool *is_due = find_due_edges(&arena, graph.edges, workspace, finishing);
    const char *path = in_output(workspace, NINJA_FILE);
    Stamp before = file_stamp(path);
    bool succeeded = ninja_check_destination(workspace) && update_markers(workspace, &graph, is_due) &&
                     (is_under_ninja || ninja_write_dyndep(workspace, build_file_name(&arena, workspace), false)) &&
                     workspace_publish(workspace, NINJA_FILE, build_file_text(&graph)) &&
                     (is_under_ninja || update_logs(workspace, &graph, is_due, file_stamp(path) != before));
    arena_free(&arena);
    return succeeded;
}
