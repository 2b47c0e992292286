#include "cli/command_files.h"

#include "base/files.h"
#include "base/path.h"
#include "compile/disk.h"
#include "compile/external/external.h"
#include "compile/external/mentions.h"
#include "spirv/tools.h"

CommandFiles *command_files_create(Arena *arena) {
    return arena_copy(arena, &(CommandFiles){.uses = file_uses_empty(arena)}, sizeof(CommandFiles));
}

void note_input(CommandFiles *files, const char *path) {
    if (path)
        file_uses_read(&files->uses, text_equal(path, "-") ? "/dev/stdin" : path);
}

void note_arguments(CommandFiles *files, Strings operands, Strings words) {
    FOR_EACH(const char *, operand, operands)
        note_input(files, *operand);
    FOR_EACH(const char *, word, words)
        if (**word == '@')
            note_input(files, *word + 1);
}

void note_compilation(CommandFiles *files, const Compilation *compilation) {
    FOR_EACH(InputFile *, file, compilation->inputs.files)
        if (!(*file)->in_memory)
            note_input(files, (*file)->path);
    if (compilation->options && runs_other_programs(compilation->options))
        external_note_command_files(compilation->options, &files->uses);
}

static void note_mentioned_files(CommandFiles *files, const char *path, Strings folders, Map *seen) {
    Arena *arena = files->uses.arena;
    Bytes text;
    if (!file_exists(path))
        return;
    MapEntry *entry = map_entry(seen, bytes_of(real_path(&files->uses.paths, path)));
    if (entry->value || read_text_file(arena, path, &text))
        return;
    entry->value = files;
    note_input(files, path);
    Strings searched = {0};
    ARRAY_PUSH(arena, searched, path_folder(arena, path));
    strings_append(arena, &searched, folders);
    FileMentions mentions = find_mentions(arena, text.data);
    FOR_EACH(const FileMention, mention, mentions)
        for (uint32_t i = 0; mention->name && i < searched.count; i++)
            note_mentioned_files(files, path_join(arena, searched.items[i], mention->name), searched, seen);
}

void note_unreached_includes(CommandFiles *files, const CompileOptions *options) {
    note_mentioned_files(files, options->source, options->include_folders, &(Map){.arena = files->uses.arena});
}

void queue_output(CommandFiles *files, const char *path, Bytes content) {
    Arena *arena = files->uses.arena;
    if (text_equal(path, NO_FILE))
        return;
    FOR_EACH(const QueuedOutput, output, files->outputs)
        if (text_equal(output->path, path) && !text_equal(path, "-") && bytes_equal(output->content, content))
            return; // as when a source is named twice
    ARRAY_PUSH(arena, files->outputs,
               (QueuedOutput){text_copy(arena, path), {text_from_bytes(arena, content), content.size}});
}

bool queue_disassembly(CommandFiles *files, Compilation *compilation, const char *path) {
    SpirvTools tools = {.arena = compilation->arena, .diagnostics = &compilation->diagnostics};
    spirv_choose_environment(&tools, "spv1.6", 0);
    Bytes text = spirv_disassemble(&tools, compilation->output);
    if (!text.data)
        complain(EXIT_BAD_INPUT, "%s", ARRAY_LAST(compilation->diagnostics.list).message);
    else
        queue_output(files, path, text);
    return text.data;
}

// A link may publish an output elsewhere, but what it leads to outside the working folder is replaced only by a file of
// the same kind.
static bool would_replace_distant_file(RealPaths *paths, const QueuedOutput *output) {
    enum { MAGIC_SIZE = 4 };
    uv_stat_t status;
    const char *folder = real_path(paths, path_folder(paths->known.arena, output->path));
    return file_status(output->path, &status) == 0 && status.st_size && file_exists(output->path) &&
           path_below(real_path(paths, "."), folder) && leaves_through_link(paths, ".", output->path) &&
           !file_starts_with(output->path,
                             (Bytes){output->content.data, MIN(output->content.size, (size_t)MAGIC_SIZE)});
}

// Returns NULL, or a message.
static const char *check_output(FileUses *uses, const QueuedOutput *output) {
    const char *mistake = file_uses_write(uses, output->path);
    if (mistake || !would_replace_distant_file(&uses->paths, output))
        return mistake;
    return text_format(uses->arena, "a link leads '%s' to '%s', which is another kind of file; remove the link",
                       output->path, real_path(&uses->paths, output->path));
}

ExitStatus write_outputs(CommandFiles *files, ExitStatus status) {
    FOR_EACH(const QueuedOutput, output, files->outputs) {
        const char *mistake = text_equal(output->path, "-") ? NULL : check_output(&files->uses, output);
        if (mistake)
            return complain(EXIT_BAD_INPUT, "%s", mistake);
    }
    FOR_EACH(const QueuedOutput, output, files->outputs) {
        int error = file_write(output->path, output->content);
        if (error) {
            complain_of_writing(output->path, error);
            status = MAX(status, EXIT_BAD_INPUT);
        }
    }
    return status;
}
