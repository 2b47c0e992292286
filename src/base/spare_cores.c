#include "base/spare_cores.h"

#include "base/path.h"
#include "base/programs.h"
#include "platform/platform.h"

#include <stdlib.h>

// A worker that has just been started may not be running yet, and would not be counted.
enum { SETTLING_NANOSECONDS = 2 * 1000 * 1000 };

// "fifo:PATH" or "READ,WRITE"; NULL if there is none. The last one counts, and variables follow the "--".
static const char *jobserver_address(Arena *arena) {
    static const char flag[] = "--jobserver-auth=";
    const char *flags = environment_value(arena, "MAKEFLAGS"), *address = NULL;
    Strings words = text_split(arena, flags ? flags : "", " ");
    for (uint32_t i = 0; i < words.count && !text_equal(words.items[i], "--"); i++)
        if (text_starts_with(words.items[i], flag))
            address = words.items[i] + strlen(flag);
    return address;
}

static uv_file open_pipe(const char *path) {
    uv_stat_t status;
    return file_status(path, &status) == 0 && platform_file_kind(&status) == FILE_KIND_PIPE
               ? file_open(path, UV_FS_O_RDWR | UV_FS_O_NONBLOCK)
               : -1;
}

void spare_cores_open(SpareCores *cores) {
    *cores = (SpareCores){.pipe = -1, .taken_at = uv_hrtime()};
    Arena arena = {0};
    const char *address = jobserver_address(&arena);
    if (address && text_starts_with(address, "fifo:"))
        cores->pipe = open_pipe(address + strlen("fifo:"));
    else if (address && *address >= '0' && *address <= '9')
        cores->pipe = platform_reopen_pipe((int)strtol(address, NULL, 10));
    arena_free(&arena);
}

static bool read_token(SpareCores *cores) {
    uv_fs_t request;
    uv_buf_t token = uv_buf_init(&cores->tokens[cores->count], 1);
    int size = uv_fs_read(NULL, &request, cores->pipe, &token, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
    return size == 1;
}

static bool has_idle_core(SpareCores *cores) {
    if (uv_hrtime() - cores->taken_at < SETTLING_NANOSECONDS ||
        platform_running_threads() >= uv_available_parallelism())
        return false;
    cores->taken_at = uv_hrtime();
    return true;
}

bool spare_cores_take(SpareCores *cores) {
    bool is_taken = cores->count < MOST_SPARE_CORES && (cores->pipe >= 0 ? read_token(cores) : has_idle_core(cores));
    cores->count += is_taken;
    return is_taken;
}

bool spare_cores_are_wanted(const SpareCores *cores) {
    return cores->count && cores->pipe < 0 && platform_running_threads() > uv_available_parallelism();
}

void spare_cores_give_back(SpareCores *cores) {
    if (!cores->count)
        return;
    cores->count--;
    if (cores->pipe >= 0)
        descriptor_write(cores->pipe, (Bytes){&cores->tokens[cores->count], 1});
}

void spare_cores_close(SpareCores *cores) {
    while (cores->count)
        spare_cores_give_back(cores);
    if (cores->pipe >= 0)
        file_close(cores->pipe);
    cores->pipe = -1;
}

static bool is_build_tool(Arena *arena, const char *program) {
    const char *name =
        path_key(arena, path_name(*PROGRAM_EXTENSION ? path_without_extension(arena, program) : program));
    return strings_find(text_split(arena, "ninja ninja-build make gmake", " "), name) >= 0;
}

// Reads "-j4", "-j 4" and "--jobs=4". Returns 0 if there is none.
static uint32_t jobs_in(Strings words) {
    uint32_t jobs = 0;
    for (uint32_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        const char *value = text_starts_with(word, "-j")        ? word + strlen("-j")
                            : text_starts_with(word, "--jobs=") ? word + strlen("--jobs=")
                                                                : NULL;
        if (value && !text_to_number(*value || i + 1 == words.count ? value : words.items[i + 1], &jobs))
            jobs = 0;
    }
    return jobs;
}

static Strings words_of(Arena *arena, int process) {
    enum { LONGEST_LINE = 32 << 10 };
    char *line = arena_allocate_raw(arena, LONGEST_LINE);
    Strings words = {0};
    for (size_t at = 0, size = platform_command_line(process, line, LONGEST_LINE); at < size;
         at += strlen(line + at) + 1)
        ARRAY_PUSH(arena, words, line + at);
    return words;
}

uint32_t jobs_allowed_above(void) {
    Arena arena = {0};
    uint32_t jobs = 0;
    for (int process = uv_os_getppid(); process && !jobs; process = platform_parent_of(process)) {
        Strings words = words_of(&arena, process);
        jobs = words.count && is_build_tool(&arena, words.items[0]) ? jobs_in(words) : 0;
    }
    arena_free(&arena);
    return jobs ? jobs : UINT32_MAX;
}
