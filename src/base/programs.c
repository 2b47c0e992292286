#include "base/programs.h"

#include "base/files.h"
#include "base/path.h"
#include "platform/command_line.h"

const char *environment_value(Arena *arena, const char *name) {
    char none;
    size_t size = 1;
    if (uv_os_getenv(name, &none, &size) != UV_ENOBUFS)
        return NULL;
    char *value = arena_allocate(arena, size);
    return uv_os_getenv(name, value, &size) == 0 ? value : NULL;
}

bool split_response_file(Arena *arena, const char *text, Strings *words) {
    if (HAS_POSIX_SHELL)
        return split_words(arena, text, words);
    char *line = arena_allocate_raw(arena, strlen(text) + 1);
    for (size_t at = 0, size = split_windows_words(text, line); at < size; at += strlen(line + at) + 1)
        ARRAY_PUSH(arena, *words, line + at);
    return true;
}

static bool is_program(const char *path) {
    return file_check_access(path, ACCESS_EXECUTE) == 0 && file_exists(path);
}

static bool has_extension(const char *name, const char *extension) {
    return text_equal_ignoring_case(path_extension(name), extension);
}

bool is_batch_file(const char *name) {
    return !HAS_POSIX_SHELL && (has_extension(name, ".bat") || has_extension(name, ".cmd"));
}

const char *find_program(Arena *arena, const char *name, Strings *tried) {
    if (*PROGRAM_EXTENSION && !has_extension(name, PROGRAM_EXTENSION) && !is_batch_file(name))
        name = text_format(arena, "%s" PROGRAM_EXTENSION, name);
    if (path_name(name) != name) {
        ARRAY_PUSH(arena, *tried, path_with_slashes(arena, name));
        return is_program(name) ? ARRAY_LAST(*tried) : NULL;
    }
    const char *search_path = environment_value(arena, "PATH");
    Strings folders = text_split(arena, search_path ? search_path : "", PATH_LIST_SEPARATOR);
    FOR_EACH(const char *, folder, folders) {
        if (!HAS_POSIX_SHELL) // cmd.exe allows quotes in PATH
            *folder = strings_join(arena, text_split(arena, *folder, "\""), "");
        ARRAY_PUSH(arena, *tried, path_with_slashes(arena, text_format(arena, "%s/%s", *folder, name)));
        if (is_program(ARRAY_LAST(*tried)))
            return ARRAY_LAST(*tried);
    }
    return NULL;
}

// Windows would try the working folder before PATH, and so run another program than the one that Kiln tracks. It gives
// a batch file's arguments to cmd.exe, from which no quoting keeps these characters.
static int choose_program(Arena *arena, Strings *words) {
    if (HAS_POSIX_SHELL)
        return 0;
    const char *found = find_program(arena, words->items[0], &(Strings){0});
    if (!found)
        return UV_ENOENT;
    char *native = text_copy(arena, found);
    for (char *slash = native; (slash = strchr(slash, '/'));)
        *slash = '\\';
    words->items[0] = native;
    if (!is_batch_file(found))
        return 0;
    FOR_EACH(const char *, word, *words)
        if (strpbrk(*word, "\"%!^&|<>\r\n"))
            return UV_EINVAL;
    // Without "call", cmd.exe would drop the first and the last quote of a line that starts with one.
    const char *shell = environment_value(arena, "ComSpec");
    Strings line = text_split(arena, "cmd.exe /d /c call", " ");
    line.items[0] = shell ? shell : line.items[0];
    strings_append(arena, &line, *words);
    *words = line;
    return 0;
}

static void note_exit(uv_process_t *process, int64_t status, int signal_number) {
    *(ProgramResult *)process->data = (ProgramResult){.status = (int)status, .signal_number = signal_number};
}

ProgramResult run_program(Arena *arena, Strings words, const char *log) {
    Strings arguments = {0};
    strings_append(arena, &arguments, words);
    int error = choose_program(arena, &arguments);
    ARRAY_PUSH(arena, arguments, NULL);
    uv_file file = error ? error : file_open(log, UV_FS_O_WRONLY | UV_FS_O_CREAT);
    if (file < 0)
        return (ProgramResult){.error = file};
    uv_loop_t loop;
    ProgramResult result = {.error = uv_loop_init(&loop)};
    if (!result.error) {
        uv_stdio_container_t descriptors[] = {
            {.flags = UV_IGNORE}, {UV_INHERIT_FD, .data.fd = file}, {UV_INHERIT_FD, .data.fd = file}};
        uv_process_options_t options = {.exit_cb = note_exit,
                                        .file = arguments.items[0],
                                        .args = (char **)arguments.items,
                                        .stdio = descriptors,
                                        .stdio_count = COUNT_OF(descriptors)};
        uv_process_t process = {.data = &result};
        result.error = uv_spawn(&loop, &process, &options);
        uv_run(&loop, UV_RUN_DEFAULT);
        uv_close((uv_handle_t *)&process, NULL);
        uv_run(&loop, UV_RUN_DEFAULT);
        uv_loop_close(&loop);
    }
    file_close(file);
    return result;
}
