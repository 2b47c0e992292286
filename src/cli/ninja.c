// `kiln generate`, which writes build.ninja, and the commands that its edges run.
#include "pipeline/ninja/ninja.h"

#include "base/files.h"
#include "base/path.h"
#include "cli/build.h"
#include "pipeline/state/include_graph.h"
#include "platform/platform.h"

#include <stdio.h>

// No compiler has told what a job includes until it has been built, so a scan does.
static void scan_new_jobs(Workspace *workspace) {
    Words jobs = {0};
    for (uint32_t job = 0; job < workspace->plan.jobs.count; job++)
        if (workspace_judge(workspace, job).staleness == STALE_NEW)
            ARRAY_PUSH(workspace->arena, jobs, job);
    const Strings *inputs = scan_inputs(workspace->arena, &workspace->plan, jobs);
    FOR_EACH(uint32_t, job, jobs)
        state_note_scan(&workspace->state, workspace->statuses[*job].record, *inputs++);
}

ExitStatus command_generate(Arena *arena, Strings words) {
    static const Usage usage = {.name = "generate",
                                .synopsis =
                                    "[options]\n\nWrites build.ninja in the output folder, and compiles nothing.",
                                .syntax = SYNTAX_KILN,
                                .options = project_options};
    ProjectChoice choice = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choice);
    if (!command_enters_project(&line, &choice))
        return line.status;
    Diagnostics diagnostics = {.arena = arena};
    Pipeline pipeline = pipeline_create(arena, &diagnostics, choice.overrides);
    Workspace *workspace = &pipeline.workspace;
    bool is_open = workspace_open(workspace, LOCK_WAIT_WITH_NOTICE);
    if (is_open && workspace_refresh(workspace))
        pipeline_repeat_warnings(&pipeline);
    else if (is_open && pipeline_plan(&pipeline))
        scan_new_jobs(workspace);
    pipeline_close(&pipeline);
    if (!diagnostics.error_count)
        printf("kiln: the graph is in %s\n", path_join(arena, choice.folder, in_output(workspace, NINJA_FILE)));
    return flush_diagnostics(&diagnostics, &choice);
}

typedef struct EdgeChoices {
    ProjectChoice project; // -C starts at the output folder
    const char *folder;    // the output folder, from Ninja's
    const char *name;
} EdgeChoices;

static const Option edge_options[] = {
    FOLDER_OPTION,
    OVERRIDE_OPTIONS,
    {"folder", parse_text, offsetof(EdgeChoices, folder), "FOLDER", "the output folder, from Ninja's", NULL},
    {"name", parse_text, offsetof(EdgeChoices, name), "NAME", "of the node that has the check's dyndep file", NULL},
    {0},
};

// Enters the project, whose folder messages then name from Ninja's. Returns the real path of build.ninja's folder, or
// NULL after an error.
static const char *enter_from_ninja(Arena *arena, EdgeChoices *choices) {
    RealPaths paths = real_paths_create(arena);
    const char *here = real_path(&paths, "."), *output = real_path(&paths, choices->folder);
    const char *project = real_path(&paths, path_join(arena, output, choices->project.folder));
    choices->project.folder = path_relative(arena, here, project);
    platform_end_with_parent();
    return enter_project(&choices->project) ? output : NULL;
}

// A plan that finds all else up to date need not have the last edge run, unless the checks have something to say.
static void try_checks_between_stages(Pipeline *pipeline) {
    Workspace *workspace = &pipeline->workspace;
    NinjaEdges edges = plan_edges(workspace->arena, workspace, &pipeline->finishing);
    const bool *is_due = find_due_edges(workspace->arena, edges, workspace, &pipeline->finishing);
    for (uint32_t i = 0; i < edges.count; i++)
        if (is_due[i] && edges.items[i].kind != EDGE_CHECK_STAGES)
            return;
    Diagnostics *shown = workspace->diagnostics, found = {.arena = workspace->arena};
    workspace->diagnostics = &found;
    finishing_run(&pipeline->finishing, workspace);
    workspace->diagnostics = shown;
    pipeline->finishing.is_done &= !found.list.count;
}

static void check(Pipeline *pipeline, const char *ninja_folder, const EdgeChoices *choices) {
    Workspace *workspace = &pipeline->workspace;
    const char *file = path_join(workspace->arena, ninja_folder, NINJA_FILE);
    Stamp loaded = file_stamp(file);
    if (workspace_open(workspace, LOCK_WAIT_WITH_NOTICE)) {
        if (!workspace_refresh(workspace) && pipeline_plan(pipeline))
            try_checks_between_stages(pipeline);
        if (!is_same_file(workspace->project.output, ninja_folder))
            diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = MANIFEST_NAME},
                     "the output folder is now '%s'; run Ninja there",
                     absolute_path(workspace->arena, workspace->project.output));
        file_remove(in_output(workspace, SERVER_ERROR_MARKER));
    }
    if (pipeline_save(pipeline) && !workspace->diagnostics->error_count) {
        bool has_new_logs = text_equal(choices->folder, ".") && ninja_reserve_logs(workspace);
        ninja_write_dyndep(workspace, choices->name, has_new_logs || file_stamp(file) != loaded);
    }
    workspace_unlock(workspace);
}

ExitStatus command_ninja_check(Arena *arena, Strings words) {
    static const Usage usage = {.name = "ninja-check",
                                .synopsis = "[options]\n\nRun by build.ninja.",
                                .syntax = SYNTAX_KILN,
                                .options = edge_options};
    EdgeChoices choices = {.project.folder = ".", .folder = ".", .name = "kiln"};
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    if (line.is_finished)
        return line.status;
    const char *ninja_folder = enter_from_ninja(arena, &choices);
    if (!ninja_folder)
        return EXIT_BAD_USAGE;
    Diagnostics diagnostics = {.arena = arena};
    Pipeline pipeline = pipeline_create(arena, &diagnostics, choices.project.overrides);
    pipeline.is_under_ninja = true;
    check(&pipeline, ninja_folder, &choices);
    return flush_diagnostics(&diagnostics, &choices.project);
}

static bool fits_depfile(const char *path) {
    while (is_word_character(*path) || (unsigned char)*path >= 0x80 || (*path && strchr(" #$+,-./~(){}%=@[]!", *path)))
        path++;
    return !*path;
}

// build.ninja names every include. The depfile repeats those whose paths each version of Ninja can read there.
static void write_depfile(Pipeline *pipeline, const NinjaEdge *edge, const char *folder) {
    Workspace *workspace = &pipeline->workspace;
    NinjaGraph graph = ninja_graph_create(workspace->arena, workspace, &pipeline->finishing);
    Strings includes = edge_includes(&graph, edge), readable = {0};
    FOR_EACH(const char *, include, includes) {
        const char *path = path_join(workspace->arena, folder, *include);
        if (fits_depfile(path))
            ARRAY_PUSH(workspace->arena, readable, path);
    }
    const char *path = in_output(workspace, NINJA_DEPFILE);
    workspace_check(workspace, file_replace(path, make_rule(workspace->arena, "edge", readable)), "write", path);
}

static BuildResult compile(Workspace *workspace, Words jobs, BuildOptions options) {
    const char *marker = in_output(workspace, SERVER_ERROR_MARKER);
    if (file_exists(marker))
        options.resources.shared = (SharedCache){0};
    BuildResult result = build_jobs(workspace, jobs, &options);
    if (result.has_lost_server)
        make_marker(marker);
    return result;
}

// Of an edge that writes headers or bundles: the jobs whose files were saved after their own edges had run.
static Words stale_jobs_of_artifacts(const Workspace *workspace, const NinjaEdge *edge) {
    bool *is_needed = NEW_ARRAY(workspace->arena, bool, workspace->plan.jobs.count);
    for (uint32_t i = edge->first; i < edge->end; i++)
        FOR_EACH(const uint32_t, job, workspace->artifacts.items[i]->jobs)
            is_needed[*job] = true;
    Words jobs = {0};
    for (uint32_t job = 0; job < workspace->plan.jobs.count; job++)
        if (is_needed[job] && workspace_judge(workspace, job).staleness != FRESH)
            ARRAY_PUSH(workspace->arena, jobs, job);
    return jobs;
}

static BuildResult run_finish_edge(Pipeline *pipeline, const NinjaEdge *edge, const BuildOptions *options) {
    Workspace *workspace = &pipeline->workspace;
    BuildResult result = compile(workspace, stale_jobs_of_artifacts(workspace, edge), *options);
    Words stale = stale_jobs_of_artifacts(workspace, edge);
    if (result.succeeded && stale.count)
        diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR,
                 (KilnLocation){.file = workspace->plan.jobs.items[stale.items[0]].source},
                 "this or a file that it includes changed during the build; build again");
    else if (result.succeeded)
        finishing_run(&pipeline->finishing, workspace);
    return result;
}

// If the plan has changed since Ninja read it, and no longer has the edge, all is built.
static BuildResult run_edge(Pipeline *pipeline, uint32_t id, const BuildOptions *options, const char *folder) {
    Workspace *workspace = &pipeline->workspace;
    NinjaEdges edges = plan_edges(workspace->arena, workspace, &pipeline->finishing);
    NinjaEdge all = {EDGE_COMPILE, .end = workspace->plan.jobs.count}, *edge = &all;
    FOR_EACH(NinjaEdge, candidate, edges)
        edge = candidate->id == id ? candidate : edge;
    if (edge->kind != EDGE_COMPILE)
        return run_finish_edge(pipeline, edge, options);
    Words jobs = {0};
    for (uint32_t job = edge->first; job < edge->end; job++)
        ARRAY_PUSH(workspace->arena, jobs, job);
    BuildOptions with_later_jobs = *options;
    with_later_jobs.later_jobs = jobs_to_compile_ahead(workspace->arena, edges, edge, workspace);
    BuildResult result = compile(workspace, jobs, with_later_jobs);
    write_depfile(pipeline, edge, folder);
    if (result.succeeded && edge == &all)
        finishing_run(&pipeline->finishing, workspace);
    return result;
}

ExitStatus command_ninja_edge(Arena *arena, Strings words) {
    static const Usage usage = {.name = "ninja-edge",
                                .synopsis = "[options] EDGE\n\nRun by build.ninja.",
                                .syntax = SYNTAX_KILN,
                                .options = edge_options,
                                .takes_operands = true};
    EdgeChoices choices = {.project.folder = ".", .folder = "."};
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    if (line.is_finished)
        return line.status;
    uint32_t id;
    if (line.operands.count != 1 || !text_to_number(line.operands.items[0], &id))
        return complain(EXIT_BAD_USAGE, "expected the number of an edge");
    BuildOptions options = {0};
    const char *mistake = resources_configure(arena, 0, true, &options.resources);
    if (mistake)
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    if (!enter_from_ninja(arena, &choices))
        return EXIT_BAD_USAGE;
    options.shown_folder = choices.project.folder;
    resources_share_cores(arena, &options.resources, SHARE_JOBSERVER);
    Diagnostics diagnostics = {.arena = arena};
    Pipeline pipeline = pipeline_create(arena, &diagnostics, choices.project.overrides);
    pipeline.is_under_ninja = true;
    BuildResult result = {0};
    if (workspace_open(&pipeline.workspace, LOCK_WAIT_QUIETLY)) {
        workspace_refresh(&pipeline.workspace);
        if (pipeline_plan(&pipeline)) {
            diagnostics.list.count = 0; // the check has shown the plan's warnings
            result = run_edge(&pipeline, id, &options, choices.folder);
        }
    }
    pipeline_close(&pipeline);
    return end_build(result, flush_diagnostics(&diagnostics, &choices.project));
}
