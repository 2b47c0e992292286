#include "base/make_mode.h"
#include "base/path.h"
#include "cli/cli.h"
#include "cli/version.h"

#include <stdio.h>

typedef struct CommandRow {
    const char *name;
    Command *run;
    const char *summary; // NULL for a command that only Kiln itself runs
} CommandRow;

static const CommandRow commands[] = {
    {"init", command_init, "write a kiln.ini for the shaders here"},
    {"build", command_build, "bring the project's outputs up to date"},
    {"watch", command_watch, "build, then rebuild what each save reaches"},
    {"pack", command_pack, "build, then write a bundle"},
    {"generate", command_generate, "write build.ninja without building"},
    {"list", command_list, "print the project's jobs"},
    {"graph", command_graph, "print what each permutation includes"},
    {"clean", command_clean, "remove what Kiln wrote"},
    {"verify", command_verify, "tell where another compiler disagrees with Kiln's"},
    {"cost", command_cost, "build, then tell what each job costs on a GPU"},
    {"report", command_report, "build, then write a page on where jobs, time and bytes go"},
    {"lsp", command_lsp, "serve an editor: errors as you type, completion and more"},
    {"compile", command_compile, "compile one shader"},
    {"inspect", command_inspect, "print a module's reflection, or a bundle's contents"},
    {"dxc", command_dxc, "compile with DXC's command line"},
    {"glslc", command_glslc, "compile with glslc's command line"},
    {"glslang", command_glslang, "compile with glslangValidator's command line"},
    {"ninja-check", command_ninja_check, NULL},
    {"ninja-edge", command_ninja_edge, NULL},
    {"worker", command_worker, NULL},
    {"lsp-worker", command_lsp_worker, NULL},
    {"cost-worker", command_cost_worker, NULL},
    {"batch", command_batch, NULL},
    {"tether", command_tether, NULL},
};

static void print_overview(FILE *stream) {
    fputs("usage: kiln COMMAND [options]\n\nKiln builds a game's shaders.\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (commands[i].summary)
            fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs("\n'kiln COMMAND --help' lists a command's options.\n", stream);
}

// The manual has users start these, or Ninja, with +, so that they share Make's jobserver.
static ExitStatus run_unless_make_forbids(Arena *arena, const CommandRow *command, Strings words) {
    if (command->summary && !take_diagnostics_format(arena, &words))
        return EXIT_BAD_USAGE;
    bool changes_project =
        strings_find(text_split(arena, "build watch cost report pack generate clean", " "), command->name) >= 0 ||
        text_starts_with(command->name, "ninja-");
    MakeMode mode = changes_project ? make_mode(arena) : MAKE_RUNS;
    if (mode == MAKE_RUNS)
        return command->run(arena, words);
    if (mode == MAKE_ASKS)
        return EXIT_BAD_INPUT;
    printf("kiln: Make was asked to run nothing, so 'kiln %s' does nothing\n", command->name);
    return EXIT_DONE;
}

static ExitStatus run_command(Arena *arena, const char *name, Strings words) {
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (text_equal(name, commands[i].name))
            return run_unless_make_forbids(arena, &commands[i], words);
        if (commands[i].summary)
            ARRAY_PUSH(arena, names, commands[i].name);
    }
    if (text_equal(name, "--version")) {
        print_versions();
        return EXIT_DONE;
    }
    if (text_equal(name, "--help") || text_equal(name, "-h") || text_equal(name, "help")) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    const char *nearest = strings_nearest(names, name);
    return complain(EXIT_BAD_USAGE, "unknown command '%s'; try 'kiln %s'", name, nearest ? nearest : "--help");
}

int main(int argc, char **argv) {
    platform_start_program(&argc, &argv);
    // Through a link named like one of these programs, Kiln is that command.
    Arena arena = {0};
    const char *program = path_key(&arena, argc ? path_name(argv[0]) : "");
    if (text_equal(program, path_key(&arena, "glslangValidator")))
        program = "glslang";
    int first = flag_is_among(program, "dxc glslc glslang") ? 1 : 2;
    if (argc < first) {
        print_overview(stderr);
        arena_free(&arena);
        return EXIT_BAD_USAGE;
    }
    Strings words = {0};
    for (int i = first; i < argc; i++)
        ARRAY_PUSH(&arena, words, argv[i]);
    ExitStatus status = run_command(&arena, first == 1 ? program : argv[1], words);
    arena_free(&arena);
    if (fflush(stdout) != 0)
        return complain(EXIT_BAD_INPUT, "cannot write to the standard output");
    return status;
}
