// `kiln build` and `kiln clean`, and the commands that a build runs for itself.
#include "pipeline/build.h"

#include "base/files.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/programs.h"
#include "cli/build.h"
#include "pipeline/finish.h"
#include "pipeline/worker.h"

#include <signal.h>
#include <stdio.h>

enum { MOST_WORKERS = 256 };

static const Option project_options[] = {FOLDER_OPTION, OVERRIDE_OPTIONS, {0}};

static const Option build_options[] = {BUILD_OPTIONS, {0}};

// The cache is found before the working folder changes, since its variable may hold a relative path.
static bool prepare(Arena *arena, BuildChoices *choices, BuildRequest *request) {
    uint32_t worker_count = choices->worker_count ? choices->worker_count : uv_available_parallelism();
    *request = (BuildRequest){.batch = EVERY_BATCH,
                              .worker_count = MIN(worker_count, (uint32_t)MOST_WORKERS),
                              .explain = choices->explain,
                              .statistics = choices->statistics,
                              .started_at = uv_hrtime()};
    const char *mistake = choices->no_cache ? NULL : cache_configure(arena, &request->cache);
    if (mistake)
        complain(EXIT_BAD_USAGE, "%s", mistake);
    if (mistake || !enter_project(&choices->project))
        return false;
    request->shown_folder = choices->project.folder;
    return true;
}

static ExitStatus build(Arena *arena, const ProjectChoice *choice, const BuildRequest *request, Sequel sequel) {
    Diagnostics diagnostics = {.arena = arena};
    bool is_edge = request->batch != EVERY_BATCH;
    Workspace workspace = {arena, &diagnostics, choice->overrides, .waits_quietly = is_edge};
    BuildResult result = {0};
    if (workspace_open(&workspace)) {
        if (workspace_is_settled(&workspace) && !request->shaders.count && !sequel.run) {
            result = (BuildResult){.succeeded = true, .had_nothing_to_do = true};
        } else if (workspace_plan(&workspace) && check_shader_names(&workspace.plan, request->shaders, &diagnostics)) {
            flush_diagnostics(&diagnostics, choice);
            result = build_run(&workspace, request);
            if (!is_edge && !result.signal_number && !workspace_finish(&workspace))
                result = (BuildResult){0};
            if (result.succeeded && sequel.run)
                sequel.run(&workspace, sequel.context);
        }
    }
    if (result.had_nothing_to_do && is_edge)
        workspace_mark_batch_done(&workspace, request->batch);
    else if (result.had_nothing_to_do && !sequel.run && !workspace.has_written)
        puts("kiln: nothing to do");
    workspace_close(&workspace);
    ExitStatus status = flush_diagnostics(&diagnostics, choice);
    if (result.signal_number && fflush(stdout) == 0)
        raise(result.signal_number); // so that a shell's loop or a Makefile sees how it ended
    return result.succeeded ? status : EXIT_BAD_INPUT;
}

ExitStatus build_then(Arena *arena, BuildChoices *choices, Strings shaders, Sequel sequel) {
    BuildRequest request;
    if (!prepare(arena, choices, &request))
        return EXIT_BAD_USAGE;
    request.shaders = shaders;
    return build(arena, &choices->project, &request, sequel);
}

ExitStatus command_build(Arena *arena, Strings words) {
    static const Usage usage = {
        "build", "[options] [SHADER...]\n\nBrings the outputs up to date.", SYNTAX_KILN, build_options, false, true};
    BuildChoices choices = {0};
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
    if (!is_folder(path_join(arena, workspace.project.output, STATE_FOLDER)))
        puts("kiln: nothing to remove");
    else if (workspace_open(&workspace))
        printf("kiln: removed %u outputs\n", workspace_clean(&workspace));
    workspace_close(&workspace);
    return flush_diagnostics(&diagnostics, &choice);
}

static void check_output_has_not_moved(Workspace *workspace, const char *ninja_folder) {
    const char *output = file_real_path(workspace->arena, workspace->project.output);
    if (ninja_folder && output && !text_equal(output, ninja_folder))
        diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = MANIFEST_NAME},
                 "the output folder is now '%s'; run Ninja there", output);
}

// Ninja runs these three in the output folder, so the paths in their messages start there.
ExitStatus command_ninja_check(Arena *arena, Strings words) {
    static const Usage usage = {"ninja-check", "[options]\n\nRun by build.ninja.", SYNTAX_KILN, project_options, false,
                                false};
    const char *ninja_folder = file_real_path(arena, ".");
    ProjectChoice choice = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choice);
    if (!command_enters_project(&line, &choice))
        return line.status;
    Diagnostics diagnostics = {.arena = arena};
    Workspace workspace = {.arena = arena, .diagnostics = &diagnostics, .overrides = choice.overrides};
    if (workspace_open(&workspace)) {
        if (!workspace_is_settled(&workspace))
            workspace_plan(&workspace);
        check_output_has_not_moved(&workspace, ninja_folder);
    }
    workspace_close(&workspace);
    return flush_diagnostics(&diagnostics, &choice);
}

ExitStatus command_ninja_batch(Arena *arena, Strings words) {
    static const Usage usage = {
        "ninja-batch", "[options] BATCH\n\nRun by build.ninja.", SYNTAX_KILN, project_options, false, true};
    BuildChoices choices = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    if (line.is_finished)
        return line.status;
    uint32_t batch, mailbox;
    if (line.operands.count != 1 || !text_to_number(line.operands.items[0], &batch) || batch >= BATCH_COUNT)
        return complain(EXIT_BAD_USAGE, "expected the number of a batch");
    const char *descriptor = environment_value(arena, MAILBOX_VARIABLE);
    if (descriptor && text_to_number(descriptor, &mailbox))
        return mailbox_ask((uv_file)mailbox, line.operands.items[0]) == 0 ? EXIT_DONE : EXIT_BAD_INPUT;
    BuildRequest request;
    if (!prepare(arena, &choices, &request))
        return EXIT_BAD_USAGE;
    request.batch = batch;
    return build(arena, &choices.project, &request, (Sequel){0});
}

ExitStatus command_ninja_finish(Arena *arena, Strings words) {
    static const Usage usage = {"ninja-finish", "[options]\n\nRun by build.ninja.", SYNTAX_KILN, project_options, false,
                                false};
    ProjectChoice choice = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choice);
    if (!command_enters_project(&line, &choice))
        return line.status;
    Diagnostics diagnostics = {.arena = arena};
    Workspace workspace = {arena, &diagnostics, choice.overrides, .waits_quietly = true};
    if (workspace_open(&workspace)) {
        if (workspace_is_settled(&workspace))
            workspace_mark_finished(&workspace);
        else if (workspace_plan(&workspace))
            workspace_finish(&workspace);
    }
    workspace_close(&workspace);
    return flush_diagnostics(&diagnostics, &choice);
}

ExitStatus command_worker(Arena *arena, Strings words) {
    (void)arena;
    worker_serve(words.count ? words.items[0] : NULL);
    return EXIT_DONE;
}
