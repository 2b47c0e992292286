// `kiln cost`.
#include "base/files.h"
#include "base/path.h"
#include "base/stages.h"
#include "cli/build.h"
#include "cost/baseline.h"
#include "cost/budgets.h"
#include "pipeline/outputs/destinations.h"
#include "pipeline/state/include_graph.h"

#include <stdio.h>

enum { MOST_CHOICES_NAMED = 10 };

typedef struct CostChoices {
    BuildChoices build;
    const char *gpu, *sort, *baseline_path, *saved_path;
    bool json, disassembles, lists_gpus;
} CostChoices;

#define COST_OPTION(key, parse, member, values, help)                                                                  \
    { key, parse, offsetof(CostChoices, member), values, help, NULL }

static const Option cost_options[] = {
    FOLDER_OPTION,
    OVERRIDE_OPTIONS,
    {"jobs", parse_number, offsetof(BuildChoices, worker_count), "N", "how many workers compile at once (one a core)",
     FLAGS({SYNTAX_KILN, "j", NULL, 1})},
    BUILD_OPTION("no_cache", parse_switch, no_cache, NULL, "neither reads nor writes any cache"),
    COST_OPTION("gpu", parse_text, gpu, "NAME", "an AMD family such as vangogh, or one of the machine's GPUs"),
    COST_OPTION("list_gpus", parse_switch, lists_gpus, NULL, "prints the names that --gpu takes here"),
    COST_OPTION("json", parse_switch, json, NULL, "prints one JSON object a line"),
    COST_OPTION("sort", parse_text, sort, "FIGURE", "puts the worst by this figure first"),
    COST_OPTION("save", parse_text, saved_path, "FILE", "writes the JSON there too, as a baseline"),
    COST_OPTION("baseline", parse_text, baseline_path, "FILE", "prints what has changed since, in Markdown"),
    COST_OPTION("disassemble", parse_switch, disassembles, NULL,
                "prints the driver's code for the job that SHADER [WORD...] names"),
    {0},
};

typedef struct CostCommand {
    CostChoices choices;
    CostOptions options;
    Strings shaders, words; // the words choose among the jobs of one shader
    Figure first_figure;
    Baseline baseline;
    Workspace *workspace;
    ExitStatus status; // of what follows the build
} CostCommand;

static ExitStatus list_gpus(Arena *arena, BuildResources resources) {
    GpuList list = cost_list_gpus(arena, resources);
    if (list.error && !list.families.count)
        return complain(EXIT_BAD_INPUT, "%s", list.error);
    printf("This machine's GPUs:\n  %s\n",
           list.devices.count ? strings_join(arena, list.devices, "\n  ") : "none that gives statistics");
    if (list.families.count)
        printf("AMD's families, through %s:\n  %s\n", list.family_driver, strings_join(arena, list.families, "\n  "));
    return EXIT_DONE;
}

static bool job_has_word(Arena *arena, const Job *job, const char *word) {
    const char *equals = strchr(word, '=');
    const char *names[] = {job->source, path_name(job->source), job->entry, job->output, job->group->target->name};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && text_equal(names[i], word))
            return true;
    if (equals && equals[1])
        return text_equal(job_option_value(job, text_from_bytes(arena, (Bytes){word, (size_t)(equals - word)})),
                          equals + 1);
    return job->stage && stage_from_name(word) == job->stage;
}

static Words chosen_jobs(Arena *arena, const CostCommand *command) {
    const Plan *plan = &command->workspace->plan;
    Words jobs = {0};
    for (uint32_t i = 0; i < plan->jobs.count; i++) {
        bool is_chosen = job_is_among(&plan->jobs.items[i], command->shaders);
        FOR_EACH(const char *, word, command->words)
            is_chosen = is_chosen && job_has_word(arena, &plan->jobs.items[i], *word);
        if (is_chosen)
            ARRAY_PUSH(arena, jobs, i);
    }
    return jobs;
}

// Jobs for other targets than Vulkan count only if there is no other.
static ExitStatus disassemble(Arena *arena, const CostCommand *command) {
    const Job *all = command->workspace->plan.jobs.items;
    Words chosen = chosen_jobs(arena, command), jobs = {0};
    FOR_EACH(const uint32_t, job, chosen)
        if (all[*job].group->target->family == TARGET_VULKAN)
            ARRAY_PUSH(arena, jobs, *job);
    if (!chosen.count)
        return complain(EXIT_BAD_INPUT, "no job of '%s' has '%s'; 'kiln list' shows them", command->shaders.items[0],
                        strings_join(arena, command->words, " "));
    if (jobs.count > 1) {
        complain(EXIT_BAD_INPUT, "%u jobs fit; add a source, stage, entry point, target or OPTION=VALUE", jobs.count);
        for (uint32_t i = 0; i < MIN(jobs.count, (uint32_t)MOST_CHOICES_NAMED); i++)
            fprintf(stderr, "  %s\n", job_label(arena, &all[jobs.items[i]]));
        return EXIT_BAD_INPUT;
    }
    uint32_t job = jobs.count ? jobs.items[0] : chosen.items[0];
    const char *text, *error = cost_disassemble(command->workspace, job, command->options, &text);
    if (error)
        return complain(EXIT_BAD_INPUT, "cannot disassemble %s: %s", job_label(arena, &all[job]), error);
    fputs(text, stdout);
    return EXIT_DONE;
}

// `baseline` may be NULL.
static void write_json(Buffer *text, const Plan *plan, const Costs *costs, Words jobs, const Baseline *baseline) {
    Arena scratch = {0};
    FOR_EACH(const uint32_t, job, jobs) {
        JsonWriter json = {.text.arena = &scratch};
        json_open_object(&json, NULL);
        const Job *own = &plan->jobs.items[*job];
        const BaselineJob *old = baseline ? baseline_find(baseline, &scratch, own) : NULL;
        json_write_job(&json, own);
        json_write_text(&json, "command", job_command(&scratch, own));
        json_write_cost(&json, costs->device, costs->driver, costs->jobs[*job]);
        if (baseline)
            json_write_earlier_figures(&json, "baseline", old ? old->figures : NULL);
        json_close_object(&json);
        buffer_append(text, json.text.data, json.text.size);
        buffer_append_char(text, '\n');
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

// A broken budget is an error among the workspace's diagnostics.
static ExitStatus measure(Arena *arena, const CostCommand *command) {
    const CostChoices *choices = &command->choices;
    const Plan *plan = &command->workspace->plan;
    const Baseline *baseline = choices->baseline_path ? &command->baseline : NULL;
    Words jobs = chosen_jobs(arena, command);
    Costs costs;
    const char *error = cost_measure(command->workspace, jobs, command->options, &costs);
    if (error)
        return complain(EXIT_BAD_INPUT, "%s", error);
    sort_worst_first(arena, &costs, jobs, command->first_figure);
    Buffer text = {.arena = arena}, saved = {.arena = arena};
    if (choices->json)
        write_json(&text, plan, &costs, jobs, baseline);
    else if (baseline)
        write_comparison(&text, baseline, plan, &costs, jobs, command->shaders);
    else
        write_cost_table(&text, plan, &costs, jobs);
    fputs(buffer_text(&text), stdout);
    Diagnostics *diagnostics = command->workspace->diagnostics;
    const char *mismatch = baseline ? baseline_mismatch(arena, baseline, &costs) : NULL;
    if (mismatch)
        diagnose(diagnostics, KILN_SEVERITY_WARNING, (KilnLocation){.file = choices->baseline_path}, "%s", mismatch);
    if (choices->saved_path) {
        write_json(&saved, plan, &costs, jobs, NULL);
        workspace_check(command->workspace, file_write(choices->saved_path, buffer_bytes(&saved)), "write",
                        choices->saved_path);
    }
    check_costs(plan, &costs, jobs, diagnostics);
    return EXIT_DONE;
}

static void check_saved_path(Workspace *workspace, void *context) {
    CostChoices *choices = &((CostCommand *)context)->choices;
    if (choices->saved_path)
        check_extra_outputs(workspace, (Strings){&choices->saved_path, 1, 0}, is_baseline);
}

static void ask_driver(Workspace *workspace, void *context) {
    CostCommand *command = context;
    command->workspace = workspace;
    flush_diagnostics(workspace->diagnostics, &command->choices.build.project);
    command->status = (command->choices.disassembles ? disassemble : measure)(workspace->arena, command);
}

// Returns NULL, or a message.
static const char *prepare(Arena *arena, CostCommand *command, Strings operands) {
    CostChoices *choices = &command->choices;
    int sorted = choices->sort ? strings_find(figure_names(), choices->sort) : FIGURE_COUNT;
    if (sorted < 0)
        return text_format(arena, "--sort cannot be '%s': expected one of %s", choices->sort,
                           strings_join(arena, figure_names(), ", "));
    if (choices->disassembles && (!operands.count || choices->json || choices->saved_path || choices->baseline_path))
        return "--disassemble takes a shader, as in 'kiln cost --disassemble sky fragment FOG=1', and no --json, "
               "--save or --baseline";
    if (choices->saved_path && text_equal(choices->saved_path, "-"))
        return "--save takes a file; --json prints the same on the standard output";
    command->first_figure = (Figure)sorted;
    command->shaders = (Strings){operands.items, choices->disassembles ? 1 : operands.count, 0};
    if (choices->disassembles)
        command->words = (Strings){operands.items + 1, operands.count - 1, 0};
    choices->saved_path = choices->saved_path ? absolute_path(arena, choices->saved_path) : NULL;
    choices->build.is_quiet = true;
    command->options.gpu = choices->gpu;
    return resources_configure(arena, choices->build.worker_count, !choices->build.no_cache,
                               &command->options.resources);
}

ExitStatus command_cost(Arena *arena, Strings words) {
    static const Usage usage = {
        .name = "cost",
        .synopsis = "[options] [SHADER...]\n\nBuilds, then tells what each job costs on a GPU, and checks the budgets.",
        .syntax = SYNTAX_KILN,
        .options = cost_options,
        .takes_operands = true};
    CostCommand command = {0};
    CostChoices *choices = &command.choices;
    CommandLine line = read_command_line(arena, &usage, words, choices);
    if (line.is_finished)
        return line.status;
    const char *mistake = prepare(arena, &command, line.operands);
    if (mistake)
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    if (choices->lists_gpus)
        return list_gpus(arena, command.options.resources);
    Diagnostics diagnostics = {.arena = arena};
    if (choices->baseline_path && !baseline_read(arena, choices->baseline_path, &command.baseline, &diagnostics))
        return flush_diagnostics(&diagnostics, &(ProjectChoice){.folder = "."});
    choices->baseline_path = choices->baseline_path ? absolute_path(arena, choices->baseline_path) : NULL;
    ExitStatus status =
        build_then(arena, &choices->build, command.shaders, (AfterBuild){check_saved_path, &command, ask_driver});
    return status == EXIT_DONE ? command.status : status;
}

ExitStatus command_cost_worker(Arena *arena, Strings words) {
    (void)arena, (void)words;
    cost_worker_serve();
    return EXIT_DONE;
}
