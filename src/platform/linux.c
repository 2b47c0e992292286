#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "platform/platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <iconv.h>
#include <link.h>
#include <locale.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void platform_start_program(int *count, char ***arguments) { // NOLINT(readability-non-const-parameter)
    (void)count, (void)arguments;
}

bool platform_is_terminal(int descriptor) {
    return isatty(descriptor);
}

void platform_end_by_signal(int number) {
    raise(number);
}

bool platform_wait_for_holder(int error, uint64_t *since) { // NOLINT(readability-non-const-parameter)
    (void)error, (void)since;
    return false;
}

uv_file platform_open(const char *path, int flags) {
    uv_fs_t request;
    uv_file file = uv_fs_open(NULL, &request, path, flags & ~OPEN_TO_RENAME, 0666, NULL);
    uv_fs_req_cleanup(&request);
    return file;
}

bool platform_rename_open_file(uv_file file, const char *to) {
    (void)file, (void)to;
    return false;
}

int platform_rename(const char *from, const char *to) {
    return rename(from, to) == 0 ? 0 : uv_translate_sys_error(errno);
}

int64_t platform_ninja_time(uv_timespec_t time) {
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

// Nobody can connect between binding and listening, so the mode is set in time.
int platform_bind_privately(uv_pipe_t *pipe, const char *path) {
    int error = uv_pipe_bind(pipe, path);
    return error || chmod(path, S_IRUSR | S_IWUSR) == 0 ? error : uv_translate_sys_error(errno);
}

bool platform_is_socket(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISSOCK(status.st_mode);
}

bool platform_lock(uv_file file, bool wait) {
    int result;
    do
        result = flock(file, LOCK_EX | (wait ? 0 : LOCK_NB));
    while (result != 0 && errno == EINTR);
    return result == 0 || errno != EWOULDBLOCK;
}

bool platform_name_matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_PERIOD | FNM_NOESCAPE) == 0;
}

static size_t padded(size_t size) {
    return (size + 3) & ~(size_t)3;
}

static BuildId find_build_id(const char *notes, size_t size) {
    BuildId id = {0};
    ElfW(Nhdr) note;
    for (size_t at = 0, start; at + sizeof note <= size && !id.size; at = start + padded(note.n_descsz)) {
        memcpy(&note, notes + at, sizeof note);
        start = at + sizeof note + padded(note.n_namesz);
        if (note.n_type == NT_GNU_BUILD_ID && start + note.n_descsz <= size && note.n_descsz <= sizeof id.bytes)
            memcpy(id.bytes, notes + start, id.size = note.n_descsz);
    }
    return id;
}

static bool read_at(int file, void *data, size_t size, uint64_t offset) {
    return pread(file, data, size, (off_t)offset) == (ssize_t)size;
}

static BuildId read_build_id(int file) {
    BuildId id = {0};
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    char notes[1024];
    if (!read_at(file, &header, sizeof header, 0) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return id;
    for (size_t i = 0;
         !id.size && i < header.e_phnum && read_at(file, &segment, sizeof segment, header.e_phoff + i * sizeof segment);
         i++) {
        size_t size = segment.p_filesz < sizeof notes ? segment.p_filesz : sizeof notes;
        if (segment.p_type == PT_NOTE && read_at(file, notes, size, segment.p_offset))
            id = find_build_id(notes, size);
    }
    return id;
}

BuildId platform_file_build_id(const char *path) {
    int file = open(*path ? path : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (BuildId){0};
    BuildId id = read_build_id(file);
    struct stat status;
    if (!id.size && fstat(file, &status) == 0) {
        const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        memcpy(id.bytes, facts, id.size = sizeof facts);
    }
    close(file);
    return id;
}

typedef struct BuildIdTaker {
    void (*take)(void *context, const char *path, BuildId id);
    void *context;
} BuildIdTaker;

static int take_loaded(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    const BuildIdTaker *taker = context;
    BuildId id = {0};
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_NOTE && !id.size)
            id = find_build_id((const char *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz);
    taker->take(taker->context, object->dlpi_name, id);
    return 0;
}

void platform_loaded_build_ids(void (*take)(void *context, const char *path, BuildId id), void *context) {
    dl_iterate_phdr(take_loaded, &(BuildIdTaker){take, context});
}

const char *platform_library_path(void) {
    static const char here = 0;
    Dl_info info;
    return dladdr(&here, &info) && info.dli_fname ? info.dli_fname : "";
}

FileKind platform_file_kind(const uv_stat_t *status) {
    switch (status->st_mode & S_IFMT) {
    case S_IFREG: return FILE_KIND_PLAIN;
    case S_IFDIR: return FILE_KIND_FOLDER;
    case S_IFIFO: return FILE_KIND_PIPE;
    default: return FILE_KIND_OTHER;
    }
}

bool platform_is_executable(const uv_stat_t *status) {
    return status->st_mode & S_IXUSR;
}

uv_file platform_reopen_pipe(int descriptor) {
    char path[32];
    struct stat status;
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    return fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode) ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC)
                                                                       : -1;
}

// Returns the size of what fits before a NUL.
static size_t read_start(const char *path, char *text, size_t room) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, text, room - 1);
    if (file >= 0)
        close(file);
    size = size < 0 ? 0 : size;
    text[size] = 0;
    return (size_t)size;
}

int platform_parent_of(int process) {
    static const char label[] = "\nPPid:";
    char path[32], status[1024];
    snprintf(path, sizeof path, "/proc/%d/status", process);
    read_start(path, status, sizeof status);
    const char *line = strstr(status, label);
    return line ? (int)strtol(line + strlen(label), NULL, 10) : 0;
}

size_t platform_command_line(int process, char *line, size_t room) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/cmdline", process);
    return read_start(path, line, room);
}

// The file is like "0.20 0.18 0.12 1/80 11206", and the number before the slash includes this thread.
uint32_t platform_running_threads(void) {
    char text[256];
    read_start("/proc/loadavg", text, sizeof text);
    text[strcspn(text, "/")] = 0;
    const char *field = strrchr(text, ' ');
    unsigned long count = field ? strtoul(field, NULL, 10) : 0;
    return count ? (uint32_t)count - 1 : 0;
}

double platform_read_number(const char *text, const char **end) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), outer = uselocale(plain);
    char *after;
    double number = strtod(text, &after);
    uselocale(outer);
    freelocale(plain);
    *end = after;
    return number;
}

char *platform_decode_utf16(const char *stored, size_t size, char *text) {
    size_t room = size / 2 * 3;
    char *input = (char *)stored;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1)
        return NULL;
    size_t status = iconv(converter, &input, &size, &text, &room);
    iconv_close(converter);
    return status == (size_t)-1 ? NULL : text;
}

void *platform_allocate_huge(size_t size) {
    void *memory = aligned_alloc(HUGE_PAGE_SIZE, size);
    if (memory)
        madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

void platform_tune_own_heap(void) {
    enum { ROOM = 40 << 20 };
    char *start = sbrk(0);
    start -= (uintptr_t)start % (uintptr_t)getpagesize();
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE_SIZE);
    mallopt(M_TRIM_THRESHOLD, 2 * ROOM);
    mallopt(M_TOP_PAD, ROOM);
    void *volatile growth = malloc(HUGE_PAGE_SIZE / 2);
    free(growth);
    madvise(start, (size_t)((char *)sbrk(0) - start), MADV_HUGEPAGE);
}

// Arenas' huge chunks stay out of the heap, where the gap before each would fill a huge page too.
void platform_tune_childrens_heaps(bool is_for_dxc) {
#define TUNABLES                                                                                                       \
    "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4194304:glibc.malloc.trim_threshold=67108864:"                        \
    "glibc.malloc.mmap_threshold=2097152:"
    setenv("GLIBC_TUNABLES", is_for_dxc ? TUNABLES "glibc.malloc.mxfast=0" : TUNABLES "glibc.malloc.tcache_count=250",
           false);
}

// The others are asked first, so that a launcher can take back what it has started on another machine.
static void end_group(int signal_number) {
    enum { GRACE_MILLISECONDS = 2000 };
    kill(0, signal_number);
    for (int waited = 0; waited < GRACE_MILLISECONDS && waitpid(-1, NULL, WNOHANG) >= 0; waited++)
        poll(NULL, 0, 1);
    kill(0, SIGKILL);
}

void platform_end_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

void platform_follow_parent(void) {
    if (setpgid(0, 0) == 0)
        signal(SIGTERM, end_group);
    platform_end_with_parent();
    signal(SIGINT, SIG_IGN);
    signal(SIGTTOU, SIG_IGN); // it is no longer in the terminal's foreground
}

bool platform_peer_has_gone(uv_file socket) {
    struct pollfd state = {.fd = socket};
    return poll(&state, 1, 0) > 0 && (state.revents & POLLHUP);
}

void platform_kill_group(int leader) {
    kill(-leader, SIGKILL);
}

const char *platform_signal_name(int number) {
    return strsignal(number);
}

void platform_survive_broken_pipes(void) {
    signal(SIGPIPE, SIG_IGN);
}

// Reads to the end, so that the writer never blocks, and keeps what fits.
static void read_printed(int file, Isolated *result) {
    char piece[4096];
    for (ssize_t size; (size = read(file, piece, sizeof piece)) > 0 || (size < 0 && errno == EINTR);) {
        if (size > 0 && result->printed_size + (size_t)size < sizeof result->printed) {
            memcpy(result->printed + result->printed_size, piece, (size_t)size);
            result->printed_size += (size_t)size;
        }
    }
    close(file);
}

Isolated platform_isolate(int (*work)(void *), void *context, unsigned seconds) {
    Isolated result = {.status = -1};
    int ends[2], status = 0;
    if (pipe(ends) != 0)
        return result;
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(ends[1], STDERR_FILENO);
        _exit(work(context));
    }
    close(ends[1]);
    read_printed(ends[0], &result);
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    result.status = child > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    result.ran_too_long = WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU;
    return result;
}
