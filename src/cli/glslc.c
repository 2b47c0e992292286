// `kiln glslc`: glslc's command line.
#include "base/path.h"
#include "base/stages.h"
#include "cli/command_files.h"

typedef enum Format { FORMAT_BINARY, FORMAT_C, FORMAT_NUMBERS } Format;

typedef struct Request {
    const char *output, *depfile, *depfile_target, *unsupported;
    bool separate, assembly, preprocess, dependencies_only, dependencies_too;
    Format format;
} Request;

#define AT(field) offsetof(Request, field)
#define GLSLC SYNTAX_GLSLC

static const Option request_options[] = {
    {"output", parse_text, AT(output), "FILE", "where the result goes; - is the standard output",
     FLAGS({GLSLC, "o", NULL, 1})},
    {"separate", parse_switch, AT(separate), NULL, "names each output after its source", FLAGS({GLSLC, "c", "on", 0})},
    {"assembly", parse_switch, AT(assembly), NULL, "writes SPIR-V as text", FLAGS({GLSLC, "S", "on", 0})},
    {"preprocess", parse_switch, AT(preprocess), NULL, "only preprocesses", FLAGS({GLSLC, "E", "on", 0})},
    {"dependencies_only", parse_switch, AT(dependencies_only), NULL, "writes only a Makefile rule",
     FLAGS({GLSLC, "M", "on", 0}, {GLSLC, "MM", "on", 0})},
    {"dependencies_too", parse_switch, AT(dependencies_too), NULL, "compiles, and writes a Makefile rule to OUTPUT.d",
     FLAGS({GLSLC, "MD", "on", 0})},
    {"depfile", parse_text, AT(depfile), "FILE", "where that rule goes", FLAGS({GLSLC, "MF", NULL, 1})},
    {"depfile_target", parse_text, AT(depfile_target), "NAME", "that rule's target", FLAGS({GLSLC, "MT", NULL, 1})},
    {"format", parse_choice, AT(format), "bin|c|num", "writes the module as bytes, a C initialiser or numbers",
     FLAGS({GLSLC, "mfmt=", NULL, 1})},
    {"unsupported", parse_text, AT(unsupported), NULL, NULL,
     FLAGS({GLSLC, "fhlsl", "-fhlsl-*", 1}, {GLSLC, "flimit", "-flimit", 1},
           {GLSLC, "-show-limits", "--show-limits", 0}, {GLSLC, "fresource-set-binding", "-fresource-set-binding", 0})},
    {0},
};

// A -f*-binding-base flag may have a stage before its number. The two become the one argument that the table expects.
static Strings join_binding_stages(Arena *arena, Strings words) {
    Strings joined = {0};
    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (i && i + 1 < words.count && text_ends_with(words.items[i - 1], "-binding-base") && stage_from_name(word))
            word = text_format(arena, "%s %s", word, words.items[++i]);
        ARRAY_PUSH(arena, joined, word);
    }
    return joined;
}

static const char *module_path(Arena *arena, const Request *request, const char *source) {
    if (request->output && !request->dependencies_only)
        return request->output;
    if (!request->separate && !request->assembly && !request->dependencies_only)
        return request->preprocess ? "-" : "a.spv";
    const char *name = path_name(source), *extension = path_extension(name);
    if (!*extension || !stage_from_name(extension + 1))
        name = path_without_extension(arena, name);
    return text_format(arena, "%s.%s", name, request->assembly ? "spvasm" : "spv");
}

static Bytes format_module(Arena *arena, Bytes binary, Format format) {
    if (format == FORMAT_BINARY)
        return binary;
    const uint32_t *words = (const uint32_t *)binary.data;
    Buffer text = {.arena = arena};
    buffer_append_text(&text, format == FORMAT_C ? "{" : "");
    for (size_t i = 0; i < binary.size / sizeof *words; i++)
        buffer_format(&text, "%s0x%08x", i == 0 ? "" : i % 4 ? "," : ",\n", words[i]);
    buffer_append_text(&text, format == FORMAT_C ? "}\n" : "\n");
    return buffer_bytes(&text);
}

static void queue_results(CommandFiles *files, const Compilation *compilation, const Request *request,
                          const char *source) {
    Arena *arena = compilation->arena;
    const char *path = module_path(arena, request, source);
    Bytes rule = depfile_text(arena, request->depfile_target ? request->depfile_target : path, &compilation->inputs);
    if (request->dependencies_only) {
        queue_output(files, request->depfile ? request->depfile : request->output ? request->output : "-", rule);
    } else if (request->preprocess) {
        queue_output(files, request->output ? request->output : "-", compilation->output);
    } else {
        queue_output(files, path, format_module(arena, compilation->output, request->format));
        if (request->dependencies_too)
            queue_output(files, request->depfile ? request->depfile : text_format(arena, "%s.d", path), rule);
    }
}

static Settings job_settings(Arena *arena, const Request *request, Settings given, const char *source) {
    Settings settings = {0};
    ARRAY_PUSH(arena, settings, compile_setting("target", "vulkan1.0"));
    if (!language_from_path(source))
        ARRAY_PUSH(arena, settings, compile_setting("language", "glsl"));
    settings_append(arena, &settings, given);
    CompileOptions options;
    compile_options_from(arena, source, settings, &options);
    if (options.optimize >= KILN_OPTIMIZE_SPEED && options.debug_info == KILN_DEBUG_NAMES)
        ARRAY_PUSH(arena, settings, compile_setting("debug_info", "none"));
    if (options.language == KILN_LANGUAGE_GLSL) // glslc heeds -fentry-point for HLSL alone
        ARRAY_PUSH(arena, settings, compile_setting("entry", "main"));
    if (request->preprocess || request->dependencies_only)
        ARRAY_PUSH(arena, settings, compile_setting("emit", "preprocessed"));
    else if (request->assembly)
        ARRAY_PUSH(arena, settings, compile_setting("emit", "spirv-text"));
    return settings;
}

static const char *find_mistake(const Request *request, uint32_t source_count) {
    bool to_console = request->preprocess || request->dependencies_only;
    if (source_count == 0)
        return "no input files";
    if (source_count > 1 && (request->output || request->depfile || request->depfile_target))
        return "-o, -MF and -MT take one input file";
    if (source_count > 1 && !request->separate && !request->assembly && !to_console)
        return "several files cannot be linked; use -c to compile each";
    if ((request->depfile || request->depfile_target) && !request->dependencies_only && !request->dependencies_too)
        return "-MF and -MT need -M or -MD";
    if (request->format != FORMAT_BINARY && (request->assembly || to_console))
        return "-mfmt cannot go with -S, -E or -M";
    return NULL;
}

ExitStatus command_glslc(Arena *arena, Strings words) {
    static const Usage usage = {
        "glslc", "[options] FILE...\n\nTakes glslc's command line.", SYNTAX_GLSLC, request_options, true, true};
    Strings given = words;
    if (!expand_response_files(arena, &words))
        return EXIT_BAD_USAGE;
    Request request = {0};
    CommandLine line = read_command_line(arena, &usage, join_binding_stages(arena, words), &request);
    if (line.is_finished)
        return line.status;
    if (request.unsupported)
        return complain(EXIT_BAD_USAGE, "not supported: glslc's flag %.*s", (int)strcspn(request.unsupported, " "),
                        request.unsupported);
    const char *mistake = find_mistake(&request, line.operands.count);
    if (mistake)
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    CommandFiles *files = command_files_create(arena);
    note_arguments(files, line.operands, given);
    Session session;
    session_start(&session, disk_reader());
    ExitStatus worst = EXIT_DONE;
    FOR_EACH(const char *, source, line.operands) {
        Compilation compilation = {.arena = arena, .session = &session};
        ExitStatus status =
            compile_alone(&compilation, *source, job_settings(arena, &request, line.compile_settings, *source));
        note_compilation(files, &compilation);
        if (status == EXIT_DONE)
            queue_results(files, &compilation, &request, *source);
        worst = MAX(worst, status);
    }
    session_end(&session);
    return write_outputs(files, worst);
}
