// `kiln build` and `kiln clean`.
#include "cli/build.h"

#include "base/files.h"
#include "base/path.h"
#include "pipeline/outputs/destinations.h"
#include "pipeline/outputs/old_folders.h"
#include "pipeline/outputs/removal.h"
#include "pipeline/schedule/shards.h"

#include <stdio.h>

const Option project_options[] = {FOLDER_OPTION, OVERRIDE_OPTIONS, {0}};

const char *parse_trace_file(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    *(const char **)field = *value ? absolute_path(arena, value) : "";
    return NULL;
}

static const Option build_options[] = {
    BUILD_OPTIONS,
    BUILD_OPTION("shard", parse_text, shard, "I/N", "builds only the Ith of N parts, counted from 1"),
    {0},
};

typedef struct BuildCommand {
    const BuildChoices *choices;
    Strings shaders; // empty for all
    AfterBuild after_build;
    BuildOptions options;
    Shard shard;
    Strings launcher; // the words of the choice
} BuildCommand;

// Returns NULL, or a message.
static const char *prepare(Arena *arena, BuildCommand *command) {
    const BuildChoices *choices = command->choices;
    BuildOptions *options = &command->options;
    bool as_json = choices->project.prints_events;
    *options = (BuildOptions){.explain = choices->explain,
                              .statistics = choices->statistics && !as_json,
                              .summary = !as_json && !choices->is_quiet,
                              .prints_json = as_json,
                              .started_at = uv_hrtime()};
    options->trace = choices->trace ? trace_start(arena, options->started_at) : NULL;
    if (choices->shard && !shard_parse(arena, choices->shard, &command->shard))
        return text_format(arena, "--shard cannot be '%s': expected I/N with I from 1 to N, as in 2/4", choices->shard);
    if (choices->launcher && !text_equal(choices->launcher, "none") &&
        !split_words(arena, choices->launcher, &command->launcher))
        return "--launcher has a quote that is not closed";
    return resources_configure(arena, choices->worker_count, !choices->no_cache, &options->resources);
}

static BuildResult plan_and_build(Pipeline *pipeline, const BuildCommand *command) {
    Workspace *workspace = &pipeline->workspace;
    Trace *trace = command->options.trace;
    uint64_t start = uv_hrtime();
    if (!pipeline_plan(pipeline) || !check_shader_names(&workspace->plan, command->shaders, workspace->diagnostics))
        return (BuildResult){0};
    trace_phase(trace, "plan", start);
    flush_diagnostics(workspace->diagnostics, &command->choices->project);
    if (command->choices->launcher)
        workspace->project.launcher = command->launcher;
    Words jobs = shard_jobs(workspace->arena, &workspace->plan, command->shaders, command->shard);
    BuildResult result = build_jobs(workspace, jobs, &command->options);
    start = uv_hrtime();
    if (!result.signal_number && !finishing_run(&pipeline->finishing, workspace))
        result = (BuildResult){.counts = result.counts};
    trace_phase(trace, "check stages, write headers and bundles", start);
    if (result.succeeded && !pipeline->finishing.is_done)
        warn_of_old_artifacts(workspace, command->shaders);
    if (result.succeeded && command->after_build.run)
        command->after_build.run(workspace, command->after_build.context);
    return result;
}

// The path is checked first, since a mistyped one could replace a source.
static void write_trace(Workspace *workspace, Trace *trace, const BuildChoices *choices) {
    const char *choice = choices->trace;
    const char *path = *choice ? choice : in_output(workspace, USUAL_TRACE_FILE);
    RealPaths paths = real_paths_create(workspace->arena);
    if (!*choice && !check_link(workspace, &paths, workspace->project.output, path))
        return;
    Bytes content = trace_end(trace);
    if (!check_extra_outputs(workspace, (Strings){&path, 1, 0}, is_kilns_trace) ||
        !workspace_check(workspace, file_write(path, content), "write", path))
        return;
    if (choices->project.prints_events)
        event_print(event_written(workspace->arena, absolute_path(workspace->arena, path), content.size));
    else
        printf("kiln: the trace is in %s; open it at ui.perfetto.dev\n", absolute_path(workspace->arena, path));
}

ExitStatus end_build(BuildResult result, ExitStatus status_of_diagnostics) {
    if (result.signal_number && fflush(stdout) == 0)
        platform_end_by_signal(result.signal_number); // so that a shell's loop or a Makefile sees how it ended
    return result.succeeded ? status_of_diagnostics : EXIT_BAD_INPUT;
}

static ExitStatus build(Arena *arena, const BuildCommand *command) {
    const ProjectChoice *project = &command->choices->project;
    Trace *trace = command->options.trace;
    Diagnostics diagnostics = {.arena = arena};
    Pipeline pipeline = pipeline_create(arena, &diagnostics, project->overrides);
    bool is_open = workspace_open(&pipeline.workspace, LOCK_WAIT_WITH_NOTICE);
    bool is_fresh = is_open && workspace_refresh(&pipeline.workspace);
    trace_phase(trace, "look at the files", command->options.started_at);
    BuildResult result = {.succeeded = is_fresh, .had_nothing_to_do = is_fresh};
    if (is_fresh && !command->shaders.count && !command->after_build.run)
        pipeline_repeat_warnings(&pipeline);
    else if (is_open)
        result = plan_and_build(&pipeline, command);
    if (result.had_nothing_to_do && !command->after_build.run && !pipeline.finishing.has_written &&
        command->options.summary)
        puts("kiln: nothing to do");
    uint64_t start = uv_hrtime();
    pipeline_close(&pipeline);
    trace_phase(trace, "save the state", start);
    if (result.succeeded && !diagnostics.error_count && command->after_build.run_unlocked)
        command->after_build.run_unlocked(&pipeline.workspace, command->after_build.context);
    if (trace && is_open)
        write_trace(&pipeline.workspace, trace, command->choices);
    ExitStatus status = flush_diagnostics(&diagnostics, project);
    if (project->prints_events)
        event_print(event_finished(arena, result.succeeded && status == EXIT_DONE, result.counts));
    return end_build(result, status);
}

ExitStatus build_then(Arena *arena, BuildChoices *choices, Strings shaders, AfterBuild after_build) {
    BuildCommand command = {.choices = choices, .shaders = shaders, .after_build = after_build};
    const char *mistake = prepare(arena, &command);
    if (mistake)
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    if (!enter_project(&choices->project))
        return EXIT_BAD_USAGE;
    command.options.shown_folder = choices->project.folder;
    if (choices->takes_spare_cores)
        resources_share_cores(arena, &command.options.resources, SHARE_ALWAYS);
    return build(arena, &command);
}

void complete_bare_trace(Strings words) {
    for (uint32_t i = 0; i < words.count; i++)
        if (text_equal(words.items[i], "--trace") &&
            (i + 1 == words.count || !text_ends_with(words.items[i + 1], ".json")))
            words.items[i] = "--trace=";
}

ExitStatus command_build(Arena *arena, Strings words) {
    static const Usage usage = {.name = "build",
                                .synopsis = "[options] [SHADER...]\n\nBrings the outputs up to date.",
                                .syntax = SYNTAX_KILN,
                                .options = build_options,
                                .takes_operands = true};
    BuildChoices choices = {0};
    complete_bare_trace(words);
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    return line.is_finished ? line.status : build_then(arena, &choices, line.operands, (AfterBuild){0});
}

ExitStatus command_clean(Arena *arena, Strings words) {
    static const Usage usage = {.name = "clean",
                                .synopsis = "[options]\n\nRemoves what Kiln wrote for the project. The cache stays.",
                                .syntax = SYNTAX_KILN,
                                .options = project_options};
    ProjectChoice choice = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choice);
    if (!command_enters_project(&line, &choice))
        return line.status;
    Diagnostics diagnostics = {.arena = arena};
    Workspace workspace = workspace_create(arena, &diagnostics, choice.overrides);
    if (!project_load(arena, choice.overrides, &workspace.project, &diagnostics))
        return flush_diagnostics(&diagnostics, &choice);
    Project project = workspace.project;
    uint32_t count = clean_old_folders(&project, &diagnostics);
    bool has_state = is_folder(path_join(arena, project.output, STATE_FOLDER));
    if (!has_state && !count)
        puts("kiln: nothing to remove");
    else if (!has_state || workspace_open(&workspace, LOCK_WAIT_WITH_NOTICE))
        printf("kiln: removed %u outputs\n", count + (has_state ? workspace_clean(&workspace) : 0));
    workspace_unlock(&workspace);
    record_output_folders(&project, &diagnostics);
    return flush_diagnostics(&diagnostics, &choice);
}
