#include "cli/cli.h"

#include "base/files.h"
#include "base/programs.h"
#include "platform/platform.h"

#include <stdio.h>

enum { STANDARD_INPUT = 0 };

ExitStatus complain(ExitStatus status, const char *format, ...) {
    Arena arena = {0};
    Diagnostics diagnostics = {.arena = &arena};
    va_list arguments;
    va_start(arguments, format);
    diagnose(&diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){0}, "%s", text_format_list(&arena, format, arguments));
    va_end(arguments);
    diagnostics_print(&diagnostics, ".");
    arena_free(&arena);
    return status;
}

#define FORMAT_FLAG "--diagnostics-format"
#define FORMAT_NAMES "clang|msvc|vi"

// Returns NULL if the word at `index` is no such flag.
static const char *take_format_name(Strings words, uint32_t *index) {
    const char *word = words.items[*index];
    if (text_equal(word, FORMAT_FLAG))
        return *index + 1 < words.count ? words.items[++*index] : "";
    bool is_dxcs = (*word == '-' || *word == '/') && text_starts_with(word + 1, "fdiagnostics-format=");
    return is_dxcs || text_starts_with(word, FORMAT_FLAG "=") ? strchr(word, '=') + 1 : NULL;
}

bool take_diagnostics_format(Arena *arena, Strings *words) {
    Strings others = {0};
    for (uint32_t i = 0; i < words->count; i++) {
        const char *name = take_format_name(*words, &i);
        if (!name) {
            ARRAY_PUSH(arena, others, words->items[i]);
        } else if (diagnostics_format_from_name(name, &(DiagnosticsFormat){0})) {
            uv_os_setenv(DIAGNOSTICS_FORMAT_VARIABLE, name);
        } else {
            complain(EXIT_BAD_USAGE, "the format of diagnostics cannot be '%s': expected " FORMAT_NAMES, name);
            return false;
        }
    }
    *words = others;
    return true;
}

static bool asks_for_help(Strings words) {
    static const char *const spellings[] = {"--help", "-help", "/help", "--help-hidden", "-h", "-?", "/?"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strings_find(words, spellings[i]) >= 0)
            return true;
    return false;
}

static void print_help(Arena *arena, const Usage *usage) {
    Buffer text = {.arena = arena};
    buffer_format(&text, "usage: kiln %s %s\n\n", usage->name, usage->synopsis);
    options_describe(&text, usage->options, usage->syntax);
    if (usage->takes_compile_options)
        options_describe(&text, compile_options, usage->syntax);
    buffer_append_text(&text, "  " FORMAT_FLAG ", -fdiagnostics-format=  " FORMAT_NAMES "\n"
                              "        msvc writes places as Visual Studio and MSBuild read them\n");
    fputs(text.data, stdout);
}

CommandLine read_command_line(Arena *arena, const Usage *usage, Strings words, void *values) {
    if (asks_for_help(words)) {
        print_help(arena, usage);
        return (CommandLine){.is_finished = true};
    }
    if (strings_find(words, "--version") >= 0) {
        puts("kiln " KILN_VERSION);
        return (CommandLine){.is_finished = true};
    }
    Arguments arguments = arguments_parse(arena, words, usage->syntax, usage->options,
                                          usage->takes_compile_options ? compile_options : NULL);
    const char *error = arguments.error ? arguments.error : settings_apply(arena, arguments.settings[0], values);
    if (!error && arguments.operands.count && !usage->takes_operands)
        error = text_format(arena, "unexpected argument '%s'", arguments.operands.items[0]);
    if (error)
        return (CommandLine){.is_finished = true,
                             .status = complain(EXIT_BAD_USAGE, "%s (see 'kiln %s --help')", error, usage->name)};
    return (CommandLine){.operands = arguments.operands, .compile_settings = arguments.settings[1]};
}

void complain_of_writing(const char *path, int error) {
    complain(EXIT_BAD_INPUT, "cannot write '%s': %s", path, uv_strerror(error));
}

ExitStatus compile_alone(Compilation *compilation, const char *source, Settings settings) {
    Arena *arena = compilation->arena;
    bool is_piped = text_equal(source, "-");
    CompileOptions *options = NEW(arena, CompileOptions);
    const char *mistake = compile_options_from(arena, is_piped ? "<stdin>" : source, settings, options);
    if (mistake)
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    int error = is_piped ? descriptor_read(arena, STANDARD_INPUT, SOURCE_SIZE_LIMIT, &compilation->content) : 0;
    if (error == UV_EFBIG)
        return complain(EXIT_BAD_INPUT, "the standard input is larger than the limit of %d MiB",
                        SOURCE_SIZE_LIMIT >> 20);
    if (error)
        return complain(EXIT_BAD_INPUT, "cannot read the standard input: %s", uv_strerror(error));
    if (options->language == KILN_LANGUAGE_GLSL || options->target->family == TARGET_ESSL)
        platform_tune_own_heap();
    compilation->options = options;
    bool succeeded = compilation_run(compilation);
    diagnostics_print(&compilation->diagnostics, ".");
    return succeeded ? EXIT_DONE : EXIT_BAD_INPUT;
}

bool expand_response_files(Arena *arena, Strings *words) {
    Strings expanded = {0};
    FOR_EACH(const char *, word, *words) {
        if (**word != '@') {
            ARRAY_PUSH(arena, expanded, *word);
            continue;
        }
        Bytes text;
        const char *error = read_text_through(arena, disk_and_pipe_reader(), *word + 1, &text);
        if (!error && !split_response_file(arena, text.data, &expanded))
            error = "a quote is not closed";
        if (error) {
            complain(EXIT_BAD_USAGE, "response file '%s': %s", *word + 1, error);
            return false;
        }
    }
    *words = expanded;
    return take_diagnostics_format(arena, words);
}
