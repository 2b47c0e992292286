// What the commands share. Each takes the words after its name, and returns the exit status.
#pragma once

#include "compile/compile.h"
#include "compile/depfile.h"

typedef enum ExitStatus { EXIT_DONE, EXIT_BAD_INPUT, EXIT_BAD_USAGE } ExitStatus;

typedef ExitStatus Command(Arena *arena, Strings words);

Command command_init, command_build, command_generate, command_list, command_graph, command_clean, command_pack,
    command_watch, command_verify;
Command command_cost, command_cost_worker, command_report;
Command command_compile, command_inspect, command_inspect_bundle, command_dxc, command_glslc, command_glslang;
Command command_lsp, command_lsp_worker;
Command command_ninja_check, command_ninja_edge, command_worker, command_batch, command_tether;

typedef struct Usage {
    const char *name;
    const char *synopsis; // what follows the name; then, after an empty line, what the command does
    Syntax syntax;
    const Option *options; // may be NULL
    bool takes_compile_options;
    bool takes_operands;
} Usage;

typedef struct CommandLine {
    Strings operands;
    Settings compile_settings;
    bool is_finished; // after help or a mistake; the command returns `status`
    ExitStatus status;
} CommandLine;

// Takes --diagnostics-format, which every command has, out of the words and acts on it. Says so if it fails.
bool take_diagnostics_format(Arena *arena, Strings *words);
// Applies the command's own options to `values`.
CommandLine read_command_line(Arena *arena, const Usage *usage, Strings words, void *values);

// Prints "kiln: error: ..." and returns `status`.
PRINTF_LIKE(2) ExitStatus complain(ExitStatus status, const char *format, ...);
void complain_of_writing(const char *path, int error);

// Compiles `source`, which may be "-", with options from the settings, and prints the diagnostics.
// The results last until the session's next job.
ExitStatus compile_alone(Compilation *compilation, const char *source, Settings settings);
// Whether the words of `kiln inspect` name a bundle, or one of these options.
bool is_about_bundle(Arena *arena, Strings words);
const Option *bundle_inspection_options(void);
// Puts the words of each "@file" in its place. Says so if it fails.
bool expand_response_files(Arena *arena, Strings *words);
