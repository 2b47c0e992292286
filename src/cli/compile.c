// `kiln compile` and `kiln inspect`: one file, with no project around it.
#include "base/files.h"
#include "base/stages.h"
#include "cli/command_files.h"
#include "cli/dxc_containers.h"

typedef struct Destinations {
    const char *output, *reflection, *depfile;
} Destinations;

static const Option destination_options[] = {
    {"output", parse_text, offsetof(Destinations, output), "FILE", "where the result goes; - is the standard output",
     FLAGS({SYNTAX_KILN, "o", NULL, 1})},
    {"reflection", parse_text, offsetof(Destinations, reflection), "FILE", "also writes the reflection, as JSON", NULL},
    {"depfile", parse_text, offsetof(Destinations, depfile), "FILE",
     "also writes the files that were read, for Make or Ninja", NULL},
    {0},
};

static void queue_results(CommandFiles *files, const Compilation *compilation, const Destinations *to) {
    if (to->output)
        queue_output(files, to->output, compilation->output);
    if (to->reflection)
        queue_output(files, to->reflection, compilation->reflection);
    if (to->depfile)
        queue_output(files, to->depfile, depfile_text(compilation->arena, to->output, &compilation->inputs));
}

static ExitStatus compile_to(Arena *arena, CommandLine line, const Destinations *destinations) {
    if (line.operands.count != 1)
        return complain(EXIT_BAD_USAGE, "expected one source file, but got %u", line.operands.count);
    Session session;
    session_start(&session, disk_and_pipe_reader());
    Compilation compilation = compilation_create(arena, &session, NULL);
    compilation.wants_reflection = destinations->reflection;
    ExitStatus status = compile_alone(&compilation, line.operands.items[0], line.compile_settings);
    CommandFiles *files = command_files_create(arena);
    note_input(files, line.operands.items[0]);
    note_compilation(files, &compilation);
    if (status == EXIT_DONE)
        queue_results(files, &compilation, destinations);
    session_end(&session);
    return write_outputs(files, status);
}

ExitStatus command_compile(Arena *arena, Strings words) {
    static const Usage usage = {.name = "compile",
                                .synopsis = "FILE -o OUT [options]\n\nCompiles one shader, with no manifest or cache.",
                                .syntax = SYNTAX_KILN,
                                .options = destination_options,
                                .takes_compile_options = true,
                                .takes_operands = true};
    Destinations destinations = {0};
    CommandLine line = read_command_line(arena, &usage, words, &destinations);
    if (line.is_finished)
        return line.status;
    if (!destinations.output)
        return complain(EXIT_BAD_USAGE, "say where the result goes with -o FILE (see 'kiln compile --help')");
    return compile_to(arena, line, &destinations);
}

ExitStatus command_inspect(Arena *arena, Strings words) {
    if (is_about_bundle(arena, words))
        return command_inspect_bundle(arena, words);
    const Usage usage = {
        "inspect",
        "FILE [options]\n\nPrints the reflection of a module, a DXIL container or a source file, or a bundle's jobs.",
        SYNTAX_KILN,
        bundle_inspection_options(),
        true,
        true};
    CommandLine line = read_command_line(arena, &usage, words, NULL);
    if (line.is_finished)
        return line.status;
    if (line.operands.count == 1 && file_starts_with(line.operands.items[0], bytes_of(CONTAINER_MAGIC)))
        return inspect_container(arena, line.operands.items[0]);
    // A finished module may be for any client and any version.
    Settings settings = {0};
    KilnLanguage language = line.operands.count ? language_from_path(line.operands.items[0]) : KILN_LANGUAGE_UNKNOWN;
    if (!language || language == KILN_LANGUAGE_SPIRV) {
        ARRAY_PUSH(arena, settings, compile_setting("language", "spirv"));
        ARRAY_PUSH(arena, settings, compile_setting("target", "spv1.6"));
    }
    settings_append(arena, &settings, line.compile_settings);
    line.compile_settings = settings;
    return compile_to(arena, line, &(Destinations){.reflection = "-"});
}
