// `kiln dxc`: DXC's command line.
#include "base/files.h"
#include "base/path.h"
#include "cli/cli.h"
#include "spirv/tools.h"

typedef struct Request {
    const char *object, *assembly, *header, *variable, *messages, *preprocessed, *depfile;
    bool spirv, preprocess, dependencies_only, dependencies_too, show_includes;
} Request;

#define AT(field) offsetof(Request, field)
#define DXC SYNTAX_DXC

static const Option request_options[] = {
    {"spirv", parse_switch, AT(spirv), NULL, "compiles to SPIR-V", FLAGS({DXC, "spirv", "on", 0})},
    {"object", parse_text, AT(object), "FILE", "writes the module", FLAGS({DXC, "Fo", NULL, 1})},
    {"assembly", parse_text, AT(assembly), "FILE", "writes the module as text", FLAGS({DXC, "Fc", NULL, 1})},
    {"header", parse_text, AT(header), "FILE", "writes the module as a C array", FLAGS({DXC, "Fh", NULL, 1})},
    {"variable", parse_text, AT(variable), "NAME", "names that array (g_ENTRY)", FLAGS({DXC, "Vn", NULL, 1})},
    {"messages", parse_text, AT(messages), "FILE", "writes the diagnostics there too", FLAGS({DXC, "Fe", NULL, 1})},
    {"preprocess", parse_switch, AT(preprocess), NULL, "only preprocesses, to SOURCE.i", FLAGS({DXC, "P", "on", 0})},
    {"preprocessed", parse_text, AT(preprocessed), "FILE", "where -P writes", FLAGS({DXC, "Fi", NULL, 1})},
    {"dependencies_only", parse_switch, AT(dependencies_only), NULL, "prints a Makefile rule",
     FLAGS({DXC, "M", "on", 0})},
    {"dependencies_too", parse_switch, AT(dependencies_too), NULL, "writes a Makefile rule to SOURCE.d",
     FLAGS({DXC, "MD", "on", 0})},
    {"depfile", parse_text, AT(depfile), "FILE", "writes a Makefile rule there", FLAGS({DXC, "MF", NULL, 1})},
    {"show_includes", parse_switch, AT(show_includes), NULL, "prints the included files",
     FLAGS({DXC, "Vi", "on", 0}, {DXC, "H", "on", 0})},
    {0},
};

// The starts of flags that DXC has and Kiln does not. They are told apart from misspellings.
static const char unsupported_flags[] =
    "Fd Fre Frs Fsh Gec Zs Cc Ni No Lx Po Odump Qstrip_reflect Qsource_in Qpdb Qkeep ast-dump dumpbin link "
    "recompile fcgl exports export-shaders-only default-linkage rootsig-define setrootsignature "
    "extractrootsignature verifyrootsignature force-rootsig-ver force_rootsig_ver validator-version pack- pack_ "
    "flegacy-resource-reservation no-legacy-cbuf-layout encoding verify metal enable-payload-qualifiers "
    "disable-payload-qualifiers fspv-max-id "
    "fspv-use-vulkan-memory-model fspv-use-descriptor-heap fspv-print-all";

static const char *find_unsupported_flag(Arena *arena, Strings words) {
    Strings starts = text_split(arena, unsupported_flags, " ");
    FOR_EACH(const char *, word, words) {
        if (**word != '-' && (**word != '/' || strpbrk(*word + 1, "/.")))
            continue;
        FOR_EACH(const char *, start, starts)
            if (text_starts_with(*word + 1, *start))
                return *word;
    }
    return NULL;
}

static bool wants_module(const Request *request) {
    bool wants_rule = request->dependencies_only || request->dependencies_too || request->depfile;
    return !request->preprocess && (request->object || request->assembly || request->header || !wants_rule);
}

static Bytes header_text(const Compilation *compilation, const Request *request) {
    Buffer text = {.arena = compilation->arena};
    buffer_format(&text, "const unsigned char %s%s[] = {", request->variable ? "" : "g_",
                  request->variable ? request->variable : compilation->options->entry);
    for (size_t i = 0; i < compilation->output.size; i++)
        buffer_format(&text, "%s0x%02x,", i % 12 ? " " : "\n  ", (unsigned char)compilation->output.data[i]);
    buffer_append_text(&text, "\n};\n");
    return buffer_bytes(&text);
}

static bool write_assembly(Compilation *compilation, const char *path) {
    SpirvTools tools = {.arena = compilation->arena, .diagnostics = &compilation->diagnostics};
    spirv_choose_environment(&tools, "spv1.6", 0);
    Bytes text = spirv_disassemble(&tools, compilation->output);
    if (!text.data)
        complain(EXIT_BAD_INPUT, "%s", ARRAY_LAST(compilation->diagnostics.list).message);
    return text.data && write_output(path, text);
}

static bool write_module(Compilation *compilation, const Request *request) {
    if (!request->object && !request->assembly && !request->header)
        return write_assembly(compilation, "-");
    return (!request->object || write_output(request->object, compilation->output)) &&
           (!request->assembly || write_assembly(compilation, request->assembly)) &&
           (!request->header || write_output(request->header, header_text(compilation, request)));
}

// DXC writes either the rule or the module. Here a build gets both from one run.
static bool write_rule(const Compilation *compilation, const Request *request) {
    Arena *arena = compilation->arena;
    const char *source = compilation->options->source, *path = request->depfile;
    if (!path && request->dependencies_too)
        path = text_format(arena, "%s.d", path_without_extension(arena, source));
    if (!path && !request->dependencies_only)
        return true;
    const char *target = request->object ? request->object : request->header ? request->header : source;
    return write_output(path ? path : "-", depfile_text(arena, target, &compilation->inputs));
}

static bool write_results(Compilation *compilation, const Request *request) {
    Arena *arena = compilation->arena;
    for (uint32_t i = 1; request->show_includes && i < compilation->inputs.files.count; i++)
        write_output("-",
                     bytes_of(text_format(arena, "; Opening file [%s]\n", compilation->inputs.files.items[i]->path)));
    if (request->preprocess) {
        const char *stem = path_without_extension(arena, compilation->options->source);
        const char *path = request->preprocessed ? request->preprocessed : text_format(arena, "%s.i", stem);
        if (!write_output(path, compilation->output))
            return false;
    }
    return (!wants_module(request) || write_module(compilation, request)) && write_rule(compilation, request);
}

static Settings job_settings(Arena *arena, const Request *request, Settings given) {
    Settings settings = {0};
    ARRAY_PUSH(arena, settings, compile_setting("language", "hlsl"));
    ARRAY_PUSH(arena, settings, compile_setting("checked_bindings", "off"));
    ARRAY_PUSH(arena, settings, compile_setting("debug_variables", "off"));
    ARRAY_PUSH(arena, settings, compile_setting("target", "vulkan1.0"));
    settings_append(arena, &settings, given);
    if (!request->spirv)
        ARRAY_PUSH(arena, settings, compile_setting("target", "dxil"));
    if (!wants_module(request))
        ARRAY_PUSH(arena, settings, compile_setting("emit", "preprocessed"));
    return settings;
}

static const char *find_mistake(const Request *request, CommandLine line) {
    if (line.operands.count != 1)
        return line.operands.count ? "there is more than one input file" : "there is no input file";
    if (wants_module(request) && !settings_find(line.compile_settings, "shader_profile"))
        return "the target profile is missing: add, for example, -T ps_6_6";
    return NULL;
}

ExitStatus command_dxc(Arena *arena, Strings words) {
    static const Usage usage = {"dxc",      "-spirv -T PROFILE [options] FILE\n\nTakes DXC's command line.",
                                SYNTAX_DXC, request_options,
                                true,       true};
    if (!expand_response_files(arena, &words))
        return EXIT_BAD_USAGE;
    const char *unsupported = find_unsupported_flag(arena, words);
    if (unsupported)
        return complain(EXIT_BAD_USAGE, "not supported: DXC's flag %s", unsupported);
    Request request = {0};
    CommandLine line = read_command_line(arena, &usage, words, &request);
    if (line.is_finished)
        return line.status;
    const char *mistake = find_mistake(&request, line);
    if (mistake)
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    Session session;
    session_start(&session, disk_reader());
    Compilation compilation = {.arena = arena, .session = &session};
    ExitStatus status =
        compile_alone(&compilation, line.operands.items[0], job_settings(arena, &request, line.compile_settings));
    if (status == EXIT_DONE && !write_results(&compilation, &request))
        status = EXIT_BAD_INPUT;
    if (request.messages &&
        !write_output(request.messages, bytes_of(diagnostics_text(arena, &compilation.diagnostics, "."))))
        status = MAX(status, EXIT_BAD_INPUT);
    session_end(&session);
    return status;
}
