// `kiln dxc`: DXC's command line.
#include "base/files.h"
#include "base/path.h"
#include "cli/dxc_containers.h"
#include "cli/dxc_flags.h"
#include "compile/flag_order.h"
#include "spirv/tools.h"

#include <stdio.h>

typedef struct DxcRequest {
    const char *object, *assembly, *header, *variable, *messages, *preprocessed, *depfile;
    bool spirv, preprocess, dependencies_only, dependencies_too, show_includes, is_compiled;
    ContainerRequest container;
} DxcRequest;

// DXC takes an empty value for none.
static const char *parse_optional_text(Arena *arena, const Option *option, void *field, const char *value) {
    (void)arena, (void)option;
    *(const char **)field = *value ? value : NULL;
    return NULL;
}

#define AT(field) offsetof(DxcRequest, field)
#define DXC SYNTAX_DXC
#define PART(key, field, flag, help)                                                                                   \
    { key, parse_optional_text, AT(container.field), "FILE", help, FLAGS({DXC, flag, NULL, 1}) }
#define SWITCH(key, field, flag, help)                                                                                 \
    { key, parse_switch, AT(field), NULL, help, FLAGS({DXC, flag, "on", 0}) }

static const Option request_options[] = {
    {"spirv", parse_switch, AT(spirv), NULL, "compiles to SPIR-V", FLAGS({DXC, "spirv", "on", 0})},
    {"object", parse_optional_text, AT(object), "FILE", "writes the module", FLAGS({DXC, "Fo", NULL, 1})},
    {"assembly", parse_optional_text, AT(assembly), "FILE", "writes the module as text", FLAGS({DXC, "Fc", NULL, 1})},
    {"header", parse_optional_text, AT(header), "FILE", "writes the module as a C array", FLAGS({DXC, "Fh", NULL, 1})},
    {"variable", parse_optional_text, AT(variable), "NAME", "names that array (g_ENTRY)", FLAGS({DXC, "Vn", NULL, 1})},
    {"messages", parse_optional_text, AT(messages), "FILE", "writes the diagnostics there too",
     FLAGS({DXC, "Fe", NULL, 1})},
    {"preprocess", parse_switch, AT(preprocess), NULL, "only preprocesses, to SOURCE.i", FLAGS({DXC, "P", "on", 0})},
    {"preprocessed", parse_optional_text, AT(preprocessed), "FILE", "where -P writes", FLAGS({DXC, "Fi", NULL, 1})},
    {"dependencies_only", parse_switch, AT(dependencies_only), NULL, "prints a Makefile rule",
     FLAGS({DXC, "M", "on", 0})},
    {"dependencies_too", parse_switch, AT(dependencies_too), NULL, "writes a Makefile rule to SOURCE.d",
     FLAGS({DXC, "MD", "on", 0})},
    {"depfile", parse_optional_text, AT(depfile), "FILE", "writes a Makefile rule there", FLAGS({DXC, "MF", NULL, 1})},
    {"show_includes", parse_switch, AT(show_includes), NULL, "prints the included files",
     FLAGS({DXC, "Vi", "on", 0}, {DXC, "H", "on", 0})},
    SWITCH("is_compiled", is_compiled, "dumpbin", "takes a DXIL container as its input"),
    PART("debug_database", debug_database, "Fd", "moves the debug information to this PDB, or into this FOLDER/"),
    SWITCH("embed_debug", container.embeds_debug, "Qembed_debug", "keeps it in the container too"),
    SWITCH("slim_debug", container.has_slim_debug, "Zs", "makes debug information for -Fd alone"),
    PART("reflection", reflection, "Fre", "writes the parts for reflection"),
    PART("hash", hash, "Fsh", "writes the shader hash"),
    PART("root_signature", root_signature, "Frs", "writes the root signature"),
    PART("new_root_signature", new_root_signature, "setrootsignature", "puts this root signature into the container"),
    PART("checked_root_signature", checked_root_signature, "verifyrootsignature", "checks the shader against this one"),
    SWITCH("extract_root_signature", container.extracts_root_signature, "extractrootsignature",
           "gives the root signature in place of the shader"),
    PART("private_data", private_data, "getprivate", "writes the container's private data"),
    PART("new_private_data", new_private_data, "setprivate", "puts this file into the container as private data"),
    SWITCH("strip_private_data", container.strips_private, "Qstrip_priv", "leaves the private data out"),
    {0},
};

// DXC writes either the rule or the module. Here -MD and -MF give a build both from one run.
static bool wants_module(const DxcRequest *request) {
    if (request->preprocess)
        return false;
    if (request->dependencies_too || request->depfile)
        return request->object || request->assembly || request->header;
    return !request->dependencies_only;
}

static Bytes header_text(const Compilation *compilation, const DxcRequest *request) {
    Buffer text = {.arena = compilation->arena};
    buffer_format(&text, "const unsigned char %s%s[] = {", request->variable ? "" : "g_",
                  request->variable ? request->variable : compilation->options->entry);
    for (size_t i = 0; i < compilation->output.size; i++)
        buffer_format(&text, "%s0x%02x,", i % 12 ? " " : "\n  ", (unsigned char)compilation->output.data[i]);
    buffer_append_text(&text, "\n};\n");
    return buffer_bytes(&text);
}

// DXIL's listing is a product of its own. Of a container that is only read, there is its description.
static bool write_dxil_listing(CommandFiles *files, const Compilation *compilation, const char *path) {
    if (!compilation->session || !container_part(compilation->container, "DXIL").data)
        return write_description(files, compilation->options->source, compilation->output, path);
    CompileOptions options = *compilation->options;
    options.emit = EMIT_LLVM;
    Compilation listing = *compilation;
    listing.options = &options;
    listing.output = (Bytes){0};
    if (!compilation_run(&listing))
        return false;
    queue_output(files, path, listing.output);
    return true;
}

static bool write_assembly(CommandFiles *files, Compilation *compilation, const char *path) {
    if (is_dxil(compilation->options))
        return write_dxil_listing(files, compilation, path);
    SpirvTools tools = {.arena = compilation->arena, .diagnostics = &compilation->diagnostics};
    spirv_choose_environment(&tools, "spv1.6", 0);
    Bytes text = spirv_disassemble(&tools, compilation->output);
    if (!text.data)
        complain(EXIT_BAD_INPUT, "%s", ARRAY_LAST(compilation->diagnostics.list).message);
    else
        queue_output(files, path, text);
    return text.data;
}

static bool write_module(Compilation *compilation, const DxcRequest *request) {
    CommandFiles *files = request->container.files;
    if (is_dxil(compilation->options))
        compilation->output = serve_container_request(compilation->arena, &request->container, compilation->container,
                                                      compilation->options->container);
    if (!compilation->output.data)
        return false;
    if (!request->object && !request->assembly && !request->header && !asks_for_no_listing(&request->container))
        return write_assembly(files, compilation, "-");
    if (request->object)
        queue_output(files, request->object, compilation->output);
    if (request->header)
        queue_output(files, request->header, header_text(compilation, request));
    return !request->assembly || write_assembly(files, compilation, request->assembly);
}

static void write_rule(const Compilation *compilation, const DxcRequest *request) {
    Arena *arena = compilation->arena;
    const char *source = compilation->options->source, *path = request->depfile;
    if (!path && request->dependencies_too)
        path = text_format(arena, "%s.d", path_without_extension(arena, source));
    if (!path && !request->dependencies_only)
        return;
    const char *target = request->object ? request->object : source;
    if (!request->object && wants_module(request))
        target = request->header ? request->header : request->assembly;
    queue_output(request->container.files, path ? path : "-", depfile_text(arena, target, &compilation->inputs));
}

static bool write_results(Compilation *compilation, const DxcRequest *request) {
    Arena *arena = compilation->arena;
    for (uint32_t i = 1; request->show_includes && i < compilation->inputs.files.count; i++)
        queue_output(request->container.files, "-",
                     bytes_of(text_format(arena, "; Opening file [%s]\n", compilation->inputs.files.items[i]->path)));
    if (request->preprocess) {
        const char *stem = path_without_extension(arena, compilation->options->source);
        const char *path = request->preprocessed ? request->preprocessed : text_format(arena, "%s.i", stem);
        queue_output(request->container.files, path, compilation->output);
        return true;
    }
    if (wants_module(request) && !write_module(compilation, request))
        return false;
    write_rule(compilation, request);
    return true;
}

// For DXIL, DXC passes over the target environment, and takes each -fspv-debug for -Zi.
static Settings settings_for_dxil(Arena *arena, Settings given) {
    Settings settings = {0};
    FOR_EACH(Setting, setting, given) {
        if (is_from_flag(*setting, "fspv-debug=*"))
            ARRAY_PUSH(arena, settings, compile_setting("debug_info", "source"));
        else if (!is_from_flag(*setting, "fspv-target-env="))
            ARRAY_PUSH(arena, settings, *setting);
    }
    return settings;
}

static Settings job_settings(Arena *arena, const DxcRequest *request, Settings given) {
    Settings settings = {0};
    ARRAY_PUSH(arena, settings, compile_setting("language", "hlsl"));
    ARRAY_PUSH(arena, settings, compile_setting("checked_bindings", "off"));
    if (request->spirv)
        ARRAY_PUSH(arena, settings, compile_setting("debug_variables", "off"));
    ARRAY_PUSH(arena, settings, compile_setting("target", "vulkan1.0"));
    settings_append(arena, &settings,
                    settings_in_effect(arena, request->spirv ? given : settings_for_dxil(arena, given)));
    if (!request->spirv) {
        ARRAY_PUSH(arena, settings, compile_setting("target", "dxil"));
        add_container_settings(arena, &request->container, &settings);
    }
    if (!wants_module(request))
        ARRAY_PUSH(arena, settings, compile_setting("emit", "preprocessed"));
    return settings;
}

static Arguments parse(Arena *arena, Strings words) {
    return arguments_parse(arena, words, SYNTAX_DXC, request_options, compile_options);
}

// What -Qunused-arguments asks for.
static Strings without_unknown_flags(Arena *arena, Strings words) {
    for (const char *unknown; (unknown = parse(arena, words).unknown_flag);) {
        Strings known = {0};
        FOR_EACH(const char *, word, words)
            if (*word != unknown)
                ARRAY_PUSH(arena, known, *word);
        words = known;
    }
    return words;
}

static const char *find_mistake(Arena *arena, const DxcRequest *request, Strings words) {
    Arguments arguments = parse(arena, words);
    if (!arguments.operands.count)
        return "there is no input file";
    const char *flag = request->is_compiled ? "-dumpbin" : flag_only_for_dxil(&request->container);
    if (request->spirv && flag)
        return text_format(arena, "%s is for DXIL, not for -spirv", flag);
    Settings given = arguments.settings[0];
    settings_append(arena, &given, arguments.settings[1]);
    const char *profile = settings_find(given, "shader_profile");
    if (wants_module(request) && !request->is_compiled && !(profile && *profile))
        return "the target profile is missing: add, for example, -T ps_6_6";
    return find_dxc_flag_conflict(arena, given);
}

static ExitStatus rework_container(Arena *arena, const DxcRequest *request, const CompileOptions *options) {
    Compilation compilation = compilation_create(arena, NULL, options);
    return read_container_file(arena, options->source, &compilation.container) && write_module(&compilation, request)
               ? EXIT_DONE
               : EXIT_BAD_INPUT;
}

static ExitStatus compile_source(Arena *arena, const DxcRequest *request, const CompileOptions *options) {
    CommandFiles *files = request->container.files;
    Session session;
    session_start(&session, disk_reader());
    Compilation compilation = compilation_create(arena, &session, NULL);
    ExitStatus status = compile_alone(&compilation, options->source, options->settings);
    note_compilation(files, &compilation);
    if (status != EXIT_DONE && request->messages)
        note_unreached_includes(files, options);
    if (status == EXIT_DONE && !write_results(&compilation, request))
        status = EXIT_BAD_INPUT;
    if (request->messages && !request->preprocess)
        queue_output(files, request->messages, bytes_of(diagnostics_text(arena, &compilation.diagnostics, ".")));
    session_end(&session);
    return status;
}

static ExitStatus serve_request(Arena *arena, const DxcRequest *request, CommandLine line) {
    const char *source = ARRAY_LAST(line.operands);
    CompileOptions options;
    const char *mistake =
        compile_options_from(arena, source, job_settings(arena, request, line.compile_settings), &options);
    if (mistake || (mistake = find_dxc_option_conflict(arena, &options, request->spirv)))
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    if (line.operands.count > 1)
        fprintf(stderr, "kiln: warning: as in DXC, only the last input file, %s, is read\n", source);
    return request->is_compiled ? rework_container(arena, request, &options) : compile_source(arena, request, &options);
}

ExitStatus command_dxc(Arena *arena, Strings words) {
    static const Usage usage = {.name = "dxc",
                                .synopsis = "[-spirv] -T PROFILE [options] FILE\n\nTakes DXC's command line.",
                                .syntax = SYNTAX_DXC,
                                .options = request_options,
                                .takes_compile_options = true,
                                .takes_operands = true};
    Strings given = words;
    if (!expand_response_files(arena, &words))
        return EXIT_BAD_USAGE;
    const char *unsupported = find_unsupported_dxc_flag(words);
    if (unsupported)
        return complain(EXIT_BAD_USAGE, "not supported: DXC's flag %s", unsupported);
    if (strings_find(words, "-Qunused-arguments") >= 0)
        words = without_unknown_flags(arena, words);
    DxcRequest request = {0};
    CommandLine line = read_command_line(arena, &usage, words, &request);
    if (line.is_finished)
        return line.status;
    const char *mistake = find_mistake(arena, &request, words);
    if (mistake)
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    CommandFiles *files = request.container.files = command_files_create(arena);
    note_arguments(files, line.operands, given);
    note_input(files, request.container.new_root_signature);
    note_input(files, request.container.checked_root_signature);
    note_input(files, request.container.new_private_data);
    return write_outputs(files, serve_request(arena, &request, line));
}
