#include "compile/external.h"

#include "base/files.h"
#include "base/path.h"
#include "base/programs.h"
#include "compile/external_command.h"
#include "compile/external_folder.h"

Strings external_program_paths(Arena *arena, const CompileOptions *options) {
    static const char *const libraries[] = {"libdxcompiler.so", "libslang.so", "libslang-compiler.so"};
    Strings words = compiler_words(arena, options), paths = {0};
    const char *program = find_program(arena, words.items[0], &paths);
    const char *real = program ? file_real_path(arena, program) : NULL;
    Family family = compiler_family(arena, options);
    for (size_t i = 0; real && (family == FAMILY_DXC || family == FAMILY_SLANGC) && i < COUNT_OF(libraries); i++) {
        ARRAY_PUSH(arena, paths, text_format(arena, "%s/%s", path_folder(arena, real), libraries[i]));
        ARRAY_PUSH(arena, paths, text_format(arena, "%s/../lib/%s", path_folder(arena, real), libraries[i]));
    }
    for (uint32_t i = 1; i < words.count; i++) // such as the script in "python3 compile.py"
        if (file_exists(words.items[i]))
            ARRAY_PUSH(arena, paths, words.items[i]);
    return paths;
}

// The prerequisites of a Makefile rule. glslc does not escape spaces, so pieces that make a file together are joined.
static Strings depfile_paths(Arena *arena, const char *text) {
    Strings paths = {0};
    Buffer path = {.arena = arena};
    const char *colon = strstr(text, ": ");
    for (text = colon ? colon + 1 : ""; *text || path.size; text += *text != 0) {
        if ((*text == '\\' && text[1] && strchr(" #:", text[1])) || (*text == '$' && text[1] == '$')) {
            buffer_append_char(&path, *++text);
        } else if (!strchr(" \t\r\n", *text) && !(*text == '\\' && strchr("\r\n", text[1]))) {
            buffer_append_char(&path, *text);
        } else if (path.size && *text == ' ' && !file_exists(path.data)) {
            buffer_append_char(&path, ' ');
        } else if (path.size) {
            ARRAY_PUSH(arena, paths, path.data);
            path = (Buffer){.arena = arena};
        }
    }
    return paths;
}

// The scan's inputs stay, for the paths that it tried in vain. What the compiler says that it read is added to them.
static void add_reported_inputs(Invocation *invocation) {
    Arena *arena = invocation->arena;
    Inputs *inputs = &invocation->compilation->inputs;
    Bytes text = bytes_of("");
    file_read(arena, invocation->depfile, SOURCE_SIZE_LIMIT, &text);
    Strings paths = depfile_paths(arena, text.data), known = {0};
    FOR_EACH(InputFile *, file, inputs->files)
        ARRAY_PUSH(arena, known, (*file)->path);
    FOR_EACH(const char *, reported, paths) {
        InputFile file = {.path = path_tidy(arena, *reported), .text = bytes_of(""), .index = inputs->files.count};
        if (strings_find(known, file.path) < 0)
            ARRAY_PUSH(arena, inputs->files, arena_copy(arena, &file, sizeof file));
    }
}

// DXC lists its includes only in a run of its own. That is spent where the scan may have taken other branches.
static bool needs_dxcs_own_list(const Invocation *invocation) {
    const Compilation *compilation = invocation->compilation;
    bool is_needed = !compilation->preprocessed.succeeded || invocation->options->compiler_flags.count ||
                     compiler_words(invocation->arena, invocation->options).count > 1;
    FOR_EACH(InputFile *, file, compilation->inputs.files)
        is_needed = is_needed || strstr((*file)->text.data, "__DXC") || strstr((*file)->text.data, "__has_");
    return invocation->family == FAMILY_DXC && is_needed;
}

// Returns NULL, or why there is no module.
static const char *run(Invocation *invocation, Bytes *binary) {
    Arena *arena = invocation->arena;
    Compilation *compilation = invocation->compilation;
    const char *mistake = make_command(invocation);
    if (mistake)
        return mistake;
    const char *name = invocation->words.items[0];
    ProgramResult result = run_program(arena, invocation->words, invocation->log);
    if (result.error)
        return text_format(arena, "cannot run the compiler '%s': %s", name, uv_strerror(result.error));
    Bytes log = bytes_of("");
    file_read(arena, invocation->log, SOURCE_SIZE_LIMIT, &log);
    if (needs_dxcs_own_list(invocation)) {
        ARRAY_PUSH(arena, invocation->words, "-MF");
        ARRAY_PUSH(arena, invocation->words, invocation->depfile);
        run_program(arena, invocation->words, invocation->log);
    }
    add_reported_inputs(invocation);
    uint32_t error_count = compilation->diagnostics.error_count;
    parse_compiler_messages(log.data, invocation->options->source, &compilation->inputs, &compilation->diagnostics);
    if (compilation->diagnostics.error_count != error_count)
        return NULL;
    if (result.signal_number || result.status)
        return text_format(arena, result.signal_number ? "'%s' was ended by signal %d" : "'%s' exited with status %d",
                           name, result.signal_number ? result.signal_number : result.status);
    Bytes written;
    if (file_read(arena, invocation->output, INT32_MAX, &written) != 0 || written.size % sizeof(uint32_t))
        return text_format(arena, "'%s' succeeded, but wrote no SPIR-V module", name);
    *binary = written;
    return NULL;
}

Bytes external_compile(Compilation *compilation) {
    Arena *arena = compilation->arena;
    const CompileOptions *options = compilation->options;
    if (!compilation->preprocessed.sources)
        compilation_preprocess(compilation, true);
    Invocation invocation = {compilation,
                             arena,
                             options,
                             compiler_family(arena, options),
                             chosen_stage(options),
                             .source = strchr("-@", *options->source) ? text_format(arena, "./%s", options->source)
                                                                      : options->source};
    Bytes binary = {0};
    ExternalFolder folder = external_folder_create(arena);
    const char *mistake = "cannot make a temporary folder";
    if (folder.path) {
        if (!compilation->session->has_removed_abandoned_folders)
            external_folder_remove_abandoned(arena, folder);
        compilation->session->has_removed_abandoned_folders = true;
        invocation.output = path_join(arena, folder.path, "module.spv");
        invocation.depfile = path_join(arena, folder.path, "module.d");
        invocation.log = path_join(arena, folder.path, "messages");
        mistake = run(&invocation, &binary);
        external_folder_remove(folder);
    }
    if (mistake)
        compilation_fail(compilation, "%s [outside-compiler]", mistake);
    return binary;
}
