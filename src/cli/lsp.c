// `kiln lsp`.
#include "base/files.h"
#include "base/path.h"
#include "cli/project.h"
#include "lsp/server.h"
#include "lsp/worker.h"

typedef struct LspChoices {
    ProjectChoice project;
    bool uses_standard_streams;
} LspChoices;

static const Option lsp_options[] = {
    {"directory", parse_text, offsetof(ProjectChoice, folder), "FOLDER",
     "has a " MANIFEST_NAME " that is not above the shaders", FLAGS({SYNTAX_KILN, "C", NULL, 1})},
    {"profile", parse_text, offsetof(ProjectChoice, overrides.profile), "NAME",
     "debug, release or one of the manifest's", NULL},
    {"stdio", parse_switch, offsetof(LspChoices, uses_standard_streams), NULL, "changes nothing; some editors pass it",
     NULL},
    {0},
};

ExitStatus command_lsp(Arena *arena, Strings words) {
    static const Usage usage = {
        .name = "lsp",
        .synopsis = "[options]\n\nThe language server, which an editor starts and talks to on the standard streams.",
        .syntax = SYNTAX_KILN,
        .options = lsp_options};
    LspChoices choices = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    if (line.is_finished)
        return line.status;
    const char *folder = choices.project.folder;
    if (folder && !file_exists(path_join(arena, folder, MANIFEST_NAME)))
        return complain(EXIT_BAD_USAGE, "there is no " MANIFEST_NAME " in '%s'", folder);
    return language_server_run(folder, choices.project.overrides.profile) ? EXIT_DONE : EXIT_BAD_INPUT;
}

ExitStatus command_lsp_worker(Arena *arena, Strings words) {
    (void)arena, (void)words;
    check_worker_serve();
    return EXIT_DONE;
}
