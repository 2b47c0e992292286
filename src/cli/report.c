// `kiln report`.
#include "base/files.h"
#include "base/path.h"
#include "cli/build.h"
#include "cost/report/page.h"
#include "cost/report/page_data.h"
#include "pipeline/outputs/destinations.h"

#include <stdio.h>

typedef struct ReportChoices {
    BuildChoices build;
    const char *output, *gpu;
    const char *start_folder; // that the output is named from
} ReportChoices;

typedef struct ReportCommand {
    ReportChoices choices;
    const char *path;
    Words jobs;
    ProjectFacts facts;
} ReportCommand;

static const Option report_options[] = {
    {"output", parse_text, offsetof(ReportChoices, output), "FILE", "the page (OUTPUT/" USUAL_REPORT_FILE ")",
     FLAGS({SYNTAX_KILN, "o", NULL, 1})},
    {"gpu", parse_text, offsetof(ReportChoices, gpu), "NAME", "as for 'kiln cost'; 'none' leaves the GPU's costs out",
     NULL},
    BUILD_OPTIONS,
    {0},
};

// NULL after errors.
static const char *checked_path(Workspace *workspace, const ReportChoices *choices) {
    const char *path = choices->output ? path_join(workspace->arena, choices->start_folder, choices->output)
                                       : in_output(workspace, USUAL_REPORT_FILE);
    RealPaths paths = real_paths_create(workspace->arena);
    bool is_safe = (choices->output || check_link(workspace, &paths, workspace->project.output, path)) &&
                   check_extra_outputs(workspace, (Strings){&path, 1, 0}, is_kilns_report);
    return is_safe ? path : NULL;
}

static Words all_jobs_if_fresh(Workspace *workspace) {
    Words jobs = {0};
    for (uint32_t job = 0; job < workspace->plan.jobs.count && !workspace->diagnostics->error_count; job++) {
        if (workspace_judge(workspace, job).staleness != FRESH)
            diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR,
                     (KilnLocation){.file = workspace->plan.jobs.items[job].source},
                     "this or a file that it includes changed during the build; ask for the report again");
        ARRAY_PUSH(workspace->arena, jobs, job);
    }
    return jobs;
}

// Returns NULL, or why nothing was measured. That is an error only if the user has named a GPU.
static const char *measure(Workspace *workspace, const ReportChoices *choices, Words jobs, Costs *costs) {
    if (choices->gpu && text_equal(choices->gpu, "none"))
        return "the report was made with --gpu none";
    CostOptions options = {.gpu = choices->gpu};
    const char *mistake = resources_configure(workspace->arena, choices->build.worker_count, !choices->build.no_cache,
                                              &options.resources);
    mistake = mistake ? mistake : cost_measure(workspace, jobs, options, costs);
    if (mistake)
        diagnose(workspace->diagnostics, choices->gpu ? KILN_SEVERITY_ERROR : KILN_SEVERITY_WARNING, (KilnLocation){0},
                 "GPU costs were not measured: %s", mistake);
    return mistake;
}

static void read_outputs(Workspace *workspace, void *context) {
    ReportCommand *command = context;
    command->path = checked_path(workspace, &command->choices);
    command->jobs = all_jobs_if_fresh(workspace);
    if (!workspace->diagnostics->error_count && gather_facts(workspace, command->jobs, &command->facts))
        remove_temporary(command->path);
}

static void write_report(Workspace *workspace, void *context) {
    ReportCommand *command = context;
    const ReportChoices *choices = &command->choices;
    Arena *arena = workspace->arena;
    const char *path = command->path;
    Costs costs = {0};
    const char *gpu_mistake = measure(workspace, choices, command->jobs, &costs);
    if (workspace->diagnostics->error_count)
        return;
    for (uint32_t job = 0; !gpu_mistake && job < command->jobs.count; job++)
        command->facts.jobs[job].cost = costs.jobs[job];
    Bytes page = page_with_data(arena, page_data(arena, &command->facts, &costs, gpu_mistake));
    if (!workspace_check(workspace, file_write(path, page), "write", path))
        return;
    if (choices->build.project.prints_events)
        event_print(event_written(arena, absolute_path(arena, path), page.size));
    else
        printf("kiln: the report is in %s\n", absolute_path(arena, path));
}

ExitStatus command_report(Arena *arena, Strings words) {
    static const Usage usage = {
        .name = "report",
        .synopsis = "[options]\n\nBuilds, then writes one HTML page on where the jobs, the time and the bytes go.",
        .syntax = SYNTAX_KILN,
        .options = report_options};
    ReportChoices choices = {.start_folder = file_real_path(arena, ".")};
    complete_bare_trace(words);
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    if (line.is_finished)
        return line.status;
    if (!choices.start_folder)
        return complain(EXIT_BAD_USAGE, "the working folder is gone");
    if (choices.output && text_equal(choices.output, "-"))
        return complain(EXIT_BAD_USAGE, "the page cannot go to the standard output (see 'kiln report --help')");
    ReportCommand command = {.choices = choices};
    return build_then(arena, &command.choices.build, (Strings){0}, (AfterBuild){read_outputs, &command, write_report});
}
