// The commands that read a project and write nothing: `kiln list` and `kiln graph`.
#include "cli/project.h"

#include "base/files.h"
#include "pipeline/schedule/events.h"
#include "pipeline/state/include_graph.h"

#include <stdio.h>

bool enter_project(ProjectChoice *choice) {
    int error = choice->folder ? folder_enter(choice->folder) : 0;
    if (error)
        complain(EXIT_BAD_USAGE, "cannot enter '%s': %s", choice->folder, uv_strerror(error));
    if (!choice->folder)
        choice->folder = ".";
    return !error;
}

bool command_enters_project(CommandLine *line, ProjectChoice *choice) {
    if (line->is_finished)
        return false;
    if (enter_project(choice))
        return true;
    line->status = EXIT_BAD_USAGE;
    return false;
}

bool check_shader_names(const Plan *plan, Strings names, Diagnostics *diagnostics) {
    FOR_EACH(const char *, name, names) {
        if (strings_find(plan->shaders, *name) >= 0)
            continue;
        const char *nearest = strings_nearest(plan->shaders, *name);
        diagnose(diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = MANIFEST_NAME}, "there is no [shader %s]; %s",
                 *name,
                 nearest ? text_format(diagnostics->arena, "did you mean '%s'?", nearest)
                         : "'kiln list' shows the names");
    }
    return !diagnostics->error_count;
}

ExitStatus flush_diagnostics(Diagnostics *diagnostics, const ProjectChoice *choice) {
    if (diagnostics->list.count)
        fflush(stdout); // or, in a log of both streams, they start in the middle of a line
    if (!choice->prints_events)
        diagnostics_print(diagnostics, choice->folder);
    else if (diagnostics->list.count)
        event_print(
            event_diagnosed(diagnostics->arena, diagnostics->error_count ? "failed" : "warned", NULL, diagnostics));
    diagnostics->list.count = 0;
    return diagnostics->error_count ? EXIT_BAD_INPUT : EXIT_DONE;
}

static bool read_plan(const ProjectChoice *choice, Strings names, Plan *plan, Diagnostics *diagnostics) {
    Project project;
    return project_load(diagnostics->arena, choice->overrides, &project, diagnostics) &&
           plan_make(diagnostics->arena, &project, NULL, plan, diagnostics) &&
           check_shader_names(plan, names, diagnostics);
}

typedef struct ListChoices {
    ProjectChoice choice;
    bool json;
} ListChoices;

static void print_job(Arena *arena, const Job *job, bool as_json) {
    if (!as_json) {
        printf("%s: %s -> %s\n", job->group->shader, job_label(arena, job), job->output);
        return;
    }
    JsonWriter json = {.text.arena = arena};
    json_open_object(&json, NULL);
    json_write_job(&json, job);
    json_write_text(&json, "command", job_command(arena, job));
    json_close_object(&json);
    puts(json.text.data);
}

static const Option list_options[] = {
    FOLDER_OPTION,
    OVERRIDE_OPTIONS,
    {"json", parse_switch, offsetof(ListChoices, json), NULL, "prints one JSON object a line", NULL},
    {0},
};

ExitStatus command_list(Arena *arena, Strings words) {
    static const Usage usage = {.name = "list",
                                .synopsis = "[options] [SHADER...]\n\nPrints each job and its output.",
                                .syntax = SYNTAX_KILN,
                                .options = list_options,
                                .takes_operands = true};
    ListChoices choices = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    if (!command_enters_project(&line, &choices.choice))
        return line.status;
    Diagnostics diagnostics = {.arena = arena};
    Plan plan;
    if (read_plan(&choices.choice, line.operands, &plan, &diagnostics)) {
        Arena scratch = {0};
        FOR_EACH(Job, job, plan.jobs) {
            if (job_is_among(job, line.operands))
                print_job(&scratch, job, choices.json);
            arena_reset(&scratch);
        }
        arena_free(&scratch);
    }
    return flush_diagnostics(&diagnostics, &choices.choice);
}

typedef struct GraphChoices {
    ProjectChoice choice;
    GraphFormat format;
} GraphChoices;

static const Option graph_options[] = {
    FOLDER_OPTION,
    OVERRIDE_OPTIONS,
    {"format", parse_choice, offsetof(GraphChoices, format), "text|dot|json", "JSON is one object a job and line",
     FLAGS({SYNTAX_KILN, "-dot", "dot", 0}, {SYNTAX_KILN, "-json", "json", 0})},
    {0},
};

ExitStatus command_graph(Arena *arena, Strings words) {
    static const Usage usage = {.name = "graph",
                                .synopsis = "[options] [SHADER...]\n\nPrints what each permutation includes.",
                                .syntax = SYNTAX_KILN,
                                .options = graph_options,
                                .takes_operands = true};
    GraphChoices choices = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    if (!command_enters_project(&line, &choices.choice))
        return line.status;
    Diagnostics diagnostics = {.arena = arena};
    Plan plan;
    if (read_plan(&choices.choice, line.operands, &plan, &diagnostics))
        graph_print(&plan, line.operands, choices.format, &diagnostics);
    return flush_diagnostics(&diagnostics, &choices.choice);
}
