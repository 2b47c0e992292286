// The commands that only a build runs: the edges of its Ninja file, its workers, and what goes around a launcher.
#include "base/files.h"
#include "base/platform.h"
#include "base/programs.h"
#include "cli/build.h"
#include "pipeline/farm_batch.h"
#include "pipeline/finish.h"
#include "pipeline/worker.h"

static void check_output_has_not_moved(Workspace *workspace, const char *ninja_folder) {
    const char *output = file_real_path(workspace->arena, workspace->project.output);
    if (ninja_folder && output && !text_equal(output, ninja_folder))
        diagnose(workspace->diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = MANIFEST_NAME},
                 "the output folder is now '%s'; run Ninja there", output);
}

typedef void EdgeWork(Workspace *workspace, const char *ninja_folder);

// Ninja runs an edge in the output folder, so the paths in its messages start there.
static ExitStatus run_edge(Arena *arena, Strings words, const char *name, bool waits_quietly, EdgeWork *work) {
    const Usage usage = {name, "[options]\n\nRun by build.ninja.", SYNTAX_KILN, project_options, false, false};
    const char *ninja_folder = file_real_path(arena, ".");
    ProjectChoice choice = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choice);
    if (!command_enters_project(&line, &choice))
        return line.status;
    platform_end_with_parent();
    Diagnostics diagnostics = {.arena = arena};
    Workspace workspace = {arena, &diagnostics, choice.overrides, .waits_quietly = waits_quietly};
    if (workspace_open(&workspace))
        work(&workspace, ninja_folder);
    workspace_close(&workspace);
    return flush_diagnostics(&diagnostics, &choice);
}

static void check(Workspace *workspace, const char *ninja_folder) {
    if (!workspace_is_settled(workspace))
        workspace_plan(workspace);
    check_output_has_not_moved(workspace, ninja_folder);
    file_remove(in_output(workspace, SERVER_TROUBLE_STAMP));
}

static void finish(Workspace *workspace, const char *ninja_folder) {
    (void)ninja_folder;
    if (workspace_is_settled(workspace))
        workspace_mark_finished(workspace);
    else if (workspace_plan(workspace))
        workspace_finish(workspace);
}

ExitStatus command_ninja_check(Arena *arena, Strings words) {
    return run_edge(arena, words, "ninja-check", false, check);
}

ExitStatus command_ninja_finish(Arena *arena, Strings words) {
    return run_edge(arena, words, "ninja-finish", true, finish);
}

ExitStatus command_ninja_batch(Arena *arena, Strings words) {
    static const Usage usage = {
        "ninja-batch", "[options] BATCH\n\nRun by build.ninja.", SYNTAX_KILN, project_options, false, true};
    BuildChoices choices = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    if (line.is_finished)
        return line.status;
    uint32_t batch;
    if (line.operands.count != 1 || !text_to_number(line.operands.items[0], &batch) || batch >= BATCH_COUNT)
        return complain(EXIT_BAD_USAGE, "expected the number of a batch");
    platform_end_with_parent();
    return build_batch(arena, &choices, batch);
}

ExitStatus command_worker(Arena *arena, Strings words) {
    (void)arena, (void)words;
    worker_serve();
    return EXIT_DONE;
}

ExitStatus command_batch(Arena *arena, Strings words) {
    if (words.count != 2)
        return complain(EXIT_BAD_USAGE, "expected a batch and a file for its result, as a launcher is given them");
    const char *mistake = farm_batch_run(arena, words.items[0], words.items[1]);
    return mistake ? complain(EXIT_BAD_INPUT, "%s", mistake) : EXIT_DONE;
}

// `kiln tether PARENT LOG COMMAND...` runs a command that ends, with all that it starts, when that parent does.
ExitStatus command_tether(Arena *arena, Strings words) {
    platform_follow_parent();
    uint32_t parent;
    if (words.count < 3 || !text_to_number(words.items[0], &parent) || (int)parent != uv_os_getppid())
        return complain(EXIT_BAD_USAGE, "only a build that is running has a use for this command");
    const char *log = words.items[1];
    ProgramResult result = run_program(arena, (Strings){words.items + 2, words.count - 2, 0}, log);
    if (result.error)
        file_write(log, bytes_of(text_format(arena, "cannot run it: %s", uv_strerror(result.error))));
    return result.error ? EXIT_BAD_INPUT
                        : (ExitStatus)(result.signal_number ? 128 + result.signal_number : result.status);
}
