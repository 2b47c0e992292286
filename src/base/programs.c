#include "base/programs.h"

#include "base/files.h"

enum { MAY_EXECUTE = 1 };

const char *environment_value(Arena *arena, const char *name) {
    char none;
    size_t size = 1;
    if (uv_os_getenv(name, &none, &size) != UV_ENOBUFS)
        return NULL;
    char *value = arena_allocate(arena, size);
    return uv_os_getenv(name, value, &size) == 0 ? value : NULL;
}

static bool is_program(const char *path) {
    uv_fs_t request;
    bool may_execute = uv_fs_access(NULL, &request, path, MAY_EXECUTE, NULL) == 0;
    uv_fs_req_cleanup(&request);
    return may_execute && file_exists(path);
}

const char *find_program(Arena *arena, const char *name, Strings *tried) {
    if (strchr(name, '/')) {
        ARRAY_PUSH(arena, *tried, name);
        return is_program(name) ? name : NULL;
    }
    const char *search_path = environment_value(arena, "PATH");
    Strings folders = text_split(arena, search_path ? search_path : "", ":");
    FOR_EACH(const char *, folder, folders) {
        ARRAY_PUSH(arena, *tried, text_format(arena, "%s/%s", *folder, name));
        if (is_program(ARRAY_LAST(*tried)))
            return ARRAY_LAST(*tried);
    }
    return NULL;
}

static void note_exit(uv_process_t *process, int64_t status, int signal_number) {
    *(ProgramResult *)process->data = (ProgramResult){.status = (int)status, .signal_number = signal_number};
}

ProgramResult run_program(Arena *arena, Strings words, const char *log) {
    const char **arguments = NEW_ARRAY(arena, const char *, words.count + 1);
    memcpy(arguments, words.items, words.count * sizeof *arguments);
    uv_file file = file_open(log, UV_FS_O_WRONLY | UV_FS_O_CREAT);
    if (file < 0)
        return (ProgramResult){.error = file};
    uv_loop_t loop;
    ProgramResult result = {.error = uv_loop_init(&loop)};
    if (!result.error) {
        uv_stdio_container_t descriptors[] = {
            {.flags = UV_IGNORE}, {UV_INHERIT_FD, .data.fd = file}, {UV_INHERIT_FD, .data.fd = file}};
        uv_process_options_t options = {.exit_cb = note_exit,
                                        .file = arguments[0],
                                        .args = (char **)arguments,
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
