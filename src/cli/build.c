// `kiln build` and `kiln clean`.
#include "pipeline/build.h"

#include "base/files.h"
#include "base/path.h"
#include "cli/build.h"
#include "pipeline/destinations.h"
#include "pipeline/finish.h"
#include "pipeline/old_folders.h"
#include "pipeline/removal.h"

#include <signal.h>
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

typedef struct Invocation {
    const BuildChoices *choices;
    BuildRequest request;
    Strings launcher; // the words of the choice
    SpareCores spare_cores;
    Sequel sequel;
} Invocation;

// An edge of a bare Ninja keeps to that Ninja's -j, and to the jobserver above it if there is one.
static void share_cores(Invocation *invocation) {
    BuildRequest *request = &invocation->request;
    if (!invocation->choices->takes_spare_cores && request->batch == EVERY_BATCH)
        return;
    spare_cores_open(&invocation->spare_cores);
    if (invocation->choices->takes_spare_cores || invocation->spare_cores.pipe >= 0)
        request->spare_cores = &invocation->spare_cores;
    uint32_t allowed = jobs_allowed_above();
    request->resources.worker_count = MIN(request->resources.worker_count, allowed);
}

// Returns NULL, or a message.
static const char *prepare(Arena *arena, Invocation *invocation) {
    const BuildChoices *choices = invocation->choices;
    BuildRequest *request = &invocation->request;
    request->explain = choices->explain;
    request->statistics = choices->statistics;
    request->started_at = uv_hrtime();
    request->trace = choices->trace ? trace_start(arena, request->started_at) : NULL;
    if (choices->shard && !shard_parse(arena, choices->shard, &request->shard))
        return text_format(arena, "--shard cannot be '%s': expected I/N with I from 1 to N, as in 2/4", choices->shard);
    if (choices->launcher && !text_equal(choices->launcher, "none") &&
        !split_words(arena, choices->launcher, &invocation->launcher))
        return "--launcher has a quote that is not closed";
    return resources_configure(arena, choices->worker_count, !choices->no_cache, &request->resources);
}

static BuildResult plan_and_build(Workspace *workspace, const Invocation *invocation) {
    const BuildRequest *request = &invocation->request;
    uint64_t start = uv_hrtime();
    if (!workspace_plan(workspace) || !check_shader_names(&workspace->plan, request->shaders, workspace->diagnostics))
        return (BuildResult){0};
    trace_phase(request->trace, "plan", start);
    flush_diagnostics(workspace->diagnostics, &invocation->choices->project);
    if (invocation->choices->launcher)
        workspace->project.launcher = invocation->launcher;
    BuildResult result = build_run(workspace, request);
    start = uv_hrtime();
    if (request->batch == EVERY_BATCH && !result.signal_number && !workspace_finish(workspace))
        result = (BuildResult){0};
    trace_phase(request->trace, "check stages, write headers and bundles", start);
    if (result.succeeded && request->batch == EVERY_BATCH && !workspace->is_finished)
        warn_of_old_artifacts(workspace, request->shaders);
    if (result.succeeded && invocation->sequel.run)
        invocation->sequel.run(workspace, invocation->sequel.context);
    return result;
}

// A slip of the hand must not cost a file.
static void write_trace(Workspace *workspace, Trace *trace, const char *choice) {
    const char *path = *choice ? choice : in_output(workspace, USUAL_TRACE_FILE);
    if (!*choice &&
        !check_link(workspace, &(RealPaths){.known.arena = workspace->arena}, workspace->project.output, path))
        return;
    if (check_extra_outputs(workspace, (Strings){&path, 1, 0}, is_kilns_trace) &&
        workspace_check(workspace, file_write(path, trace_end(trace)), "write", path))
        printf("kiln: the trace is in %s; open it at ui.perfetto.dev\n", absolute_path(workspace->arena, path));
}

static ExitStatus build(Arena *arena, const Invocation *invocation, BuildResult *result) {
    const BuildRequest *request = &invocation->request;
    Diagnostics diagnostics = {.arena = arena};
    bool is_edge = request->batch != EVERY_BATCH;
    Workspace workspace = {arena, &diagnostics, invocation->choices->project.overrides, .waits_quietly = is_edge};
    bool is_open = workspace_open(&workspace);
    bool is_done = is_open && workspace_is_settled(&workspace) && !request->shaders.count && !invocation->sequel.run;
    trace_phase(request->trace, "look at the files", request->started_at);
    if (is_done && !is_edge)
        workspace_repeat_warnings(&workspace);
    if (is_done)
        *result = (BuildResult){.succeeded = true, .had_nothing_to_do = true};
    else if (is_open)
        *result = plan_and_build(&workspace, invocation);
    if (result->had_nothing_to_do && is_edge)
        workspace_mark_batch_done(&workspace, request->batch);
    else if (result->had_nothing_to_do && !invocation->sequel.run && !workspace.has_written)
        puts("kiln: nothing to do");
    uint64_t start = uv_hrtime();
    workspace_close(&workspace);
    trace_phase(request->trace, "save the state", start);
    if (request->trace && is_open)
        write_trace(&workspace, request->trace, invocation->choices->trace);
    return flush_diagnostics(&diagnostics, &invocation->choices->project);
}

static ExitStatus run_build(Arena *arena, BuildChoices *choices, BuildRequest request, Sequel sequel) {
    Invocation invocation = {choices, request, .spare_cores.pipe = -1, .sequel = sequel};
    const char *mistake = prepare(arena, &invocation);
    if (mistake)
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    if (!enter_project(&choices->project))
        return EXIT_BAD_USAGE;
    invocation.request.shown_folder = choices->project.folder;
    share_cores(&invocation);
    BuildResult result = {0};
    ExitStatus status = build(arena, &invocation, &result);
    spare_cores_close(&invocation.spare_cores);
    if (result.signal_number && fflush(stdout) == 0)
        raise(result.signal_number); // so that a shell's loop or a Makefile sees how it ended
    return result.succeeded ? status : EXIT_BAD_INPUT;
}

ExitStatus build_then(Arena *arena, BuildChoices *choices, Strings shaders, Sequel sequel) {
    return run_build(arena, choices, (BuildRequest){.shaders = shaders, .batch = EVERY_BATCH}, sequel);
}

ExitStatus build_batch(Arena *arena, BuildChoices *choices, uint32_t batch) {
    return run_build(arena, choices, (BuildRequest){.batch = batch}, (Sequel){0});
}

void complete_bare_trace(Strings words) {
    for (uint32_t i = 0; i < words.count; i++)
        if (text_equal(words.items[i], "--trace") &&
            (i + 1 == words.count || !text_ends_with(words.items[i + 1], ".json")))
            words.items[i] = "--trace=";
}

ExitStatus command_build(Arena *arena, Strings words) {
    static const Usage usage = {
        "build", "[options] [SHADER...]\n\nBrings the outputs up to date.", SYNTAX_KILN, build_options, false, true};
    BuildChoices choices = {0};
    complete_bare_trace(words);
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    return line.is_finished ? line.status : build_then(arena, &choices, line.operands, (Sequel){0});
}

ExitStatus command_clean(Arena *arena, Strings words) {
    static const Usage usage = {"clean",     "[options]\n\nRemoves what Kiln wrote for the project. The cache stays.",
                                SYNTAX_KILN, project_options,
                                false,       false};
    ProjectChoice choice = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choice);
    if (!command_enters_project(&line, &choice))
        return line.status;
    Diagnostics diagnostics = {.arena = arena};
    Workspace workspace = {.arena = arena, .diagnostics = &diagnostics, .overrides = choice.overrides};
    if (!project_load(arena, choice.overrides, &workspace.project, &diagnostics))
        return flush_diagnostics(&diagnostics, &choice);
    Project project = workspace.project;
    uint32_t count = clean_old_folders(&project, &diagnostics);
    bool has_state = is_folder(path_join(arena, project.output, STATE_FOLDER));
    if (!has_state && !count)
        puts("kiln: nothing to remove");
    else if (!has_state || workspace_open(&workspace))
        printf("kiln: removed %u outputs\n", count + (has_state ? workspace_clean(&workspace) : 0));
    workspace_close(&workspace);
    record_output_folders(arena, &project);
    return flush_diagnostics(&diagnostics, &choice);
}
