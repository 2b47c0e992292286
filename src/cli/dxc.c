// `kiln dxc`: DXC's command line.
#include "base/files.h"
#include "base/path.h"
#include "cli/dxc_containers.h"

#include <stdio.h>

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
    return queue_disassembly(files, compilation, path);
}

static bool write_module(CommandFiles *files, Compilation *compilation, const DxcRequest *request) {
    if (is_dxil(compilation->options))
        compilation->output = serve_container_request(files, &request->container, compilation->container,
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

static void write_rule(CommandFiles *files, const Compilation *compilation, const DxcRequest *request) {
    Arena *arena = compilation->arena;
    const char *source = compilation->options->source, *path = request->depfile;
    if (!path && request->dependencies_too)
        path = text_format(arena, "%s.d", path_without_extension(arena, source));
    if (!path && !request->dependencies_only)
        return;
    const char *target = request->object ? request->object : source;
    if (!request->object && wants_module(request))
        target = request->header ? request->header : request->assembly;
    queue_output(files, path ? path : "-", depfile_text(arena, target, &compilation->inputs));
}

static bool write_results(CommandFiles *files, Compilation *compilation, const DxcRequest *request) {
    Arena *arena = compilation->arena;
    for (uint32_t i = 1; request->show_includes && i < compilation->inputs.files.count; i++)
        queue_output(files, "-",
                     bytes_of(text_format(arena, "; Opening file [%s]\n", compilation->inputs.files.items[i]->path)));
    if (request->preprocess) {
        const char *stem = path_without_extension(arena, compilation->options->source);
        const char *path = request->preprocessed ? request->preprocessed : text_format(arena, "%s.i", stem);
        queue_output(files, path, compilation->output);
        return true;
    }
    if (wants_module(request) && !write_module(files, compilation, request))
        return false;
    write_rule(files, compilation, request);
    return true;
}

static ExitStatus rework_container(CommandFiles *files, const DxcRequest *request, const CompileOptions *options) {
    Arena *arena = files->uses.arena;
    Compilation compilation = compilation_create(arena, NULL, options);
    return read_container_file(arena, options->source, &compilation.container) &&
                   write_module(files, &compilation, request)
               ? EXIT_DONE
               : EXIT_BAD_INPUT;
}

static ExitStatus compile_source(CommandFiles *files, const DxcRequest *request, const CompileOptions *options) {
    Arena *arena = files->uses.arena;
    Session session;
    session_start(&session, disk_and_pipe_reader());
    Compilation compilation = compilation_create(arena, &session, NULL);
    ExitStatus status = compile_alone(&compilation, options->source, options->settings);
    note_compilation(files, &compilation);
    if (status != EXIT_DONE && request->messages)
        note_unreached_includes(files, options);
    if (status == EXIT_DONE && !write_results(files, &compilation, request))
        status = EXIT_BAD_INPUT;
    if (request->messages && !request->preprocess)
        queue_output(
            files, request->messages,
            bytes_of(diagnostics_text_as(arena, &compilation.diagnostics, ".", diagnostics_format_of_display())));
    session_end(&session);
    return status;
}

ExitStatus command_dxc(Arena *arena, Strings words) {
    static const Usage usage = {.name = "dxc",
                                .synopsis = "[-spirv] -T PROFILE [options] FILE\n\nTakes DXC's command line.",
                                .syntax = SYNTAX_DXC,
                                .options = dxc_request_options,
                                .takes_compile_options = true,
                                .takes_operands = true};
    Strings given = words;
    if (!expand_response_files(arena, &words))
        return EXIT_BAD_USAGE;
    words = screen_dxc_words(arena, words);
    DxcRequest request = {0};
    CommandLine line = read_command_line(arena, &usage, words, &request);
    if (line.is_finished)
        return line.status;
    if (!line.operands.count)
        return complain(EXIT_BAD_USAGE, "there is no input file");
    const char *source = ARRAY_LAST(line.operands);
    CompileOptions options;
    const char *mistake = dxc_compile_options(arena, &request, parse_dxc_words(arena, words), source, &options);
    if (mistake)
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    if (line.operands.count > 1)
        fprintf(stderr, "kiln: warning: as in DXC, only the last input file, %s, is read\n", source);
    CommandFiles *files = command_files_create(arena);
    note_arguments(files, line.operands, given);
    note_input(files, request.container.new_root_signature);
    note_input(files, request.container.checked_root_signature);
    note_input(files, request.container.new_private_data);
    return write_outputs(files, (request.is_compiled ? rework_container : compile_source)(files, &request, &options));
}
