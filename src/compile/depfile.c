#include "compile/depfile.h"

#include "base/path.h"

// Every reader on Windows knows a drive's colon, and not all know an escaped one.
static void append_make_path(Buffer *text, const char *path) {
    size_t drive_size = path_root_size(path) == 2 ? 2 : 0;
    buffer_append(text, path, drive_size);
    for (path += drive_size; *path; path++) {
        if (strchr(" \t#$:|", *path))
            buffer_append_char(text, *path == '$' ? '$' : '\\');
        buffer_append_char(text, *path);
    }
}

Bytes make_rule(Arena *arena, const char *target, Strings prerequisites) {
    Buffer text = {.arena = arena};
    append_make_path(&text, target);
    buffer_append_char(&text, ':');
    FOR_EACH(const char *, path, prerequisites) {
        buffer_append_char(&text, ' ');
        append_make_path(&text, *path);
    }
    buffer_append_char(&text, '\n');
    return buffer_bytes(&text);
}

Bytes depfile_text(Arena *arena, const char *target, const Inputs *inputs) {
    Strings paths = {0};
    FOR_EACH(InputFile *, file, inputs->files)
        if (!(*file)->in_memory)
            ARRAY_PUSH(arena, paths, (*file)->path);
    return make_rule(arena, target, paths);
}
