// Linux.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "base/platform.h"

#include "base/files.h"
#include "base/path.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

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

static Bytes find_build_id(Bytes notes) {
    for (ElfW(Nhdr) note; notes.size >= sizeof note;) {
        memcpy(&note, notes.data, sizeof note);
        size_t start = sizeof note + padded(note.n_namesz), end = start + padded(note.n_descsz);
        if (end > notes.size)
            break;
        if (note.n_type == NT_GNU_BUILD_ID)
            return (Bytes){notes.data + start, note.n_descsz};
        notes = (Bytes){notes.data + end, notes.size - end};
    }
    return (Bytes){0};
}

static bool read_at(int file, void *data, size_t size, uint64_t offset) {
    return pread(file, data, size, (off_t)offset) == (ssize_t)size;
}

static bool read_build_id(int file, Hash *identity) {
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    char notes[1024];
    if (!read_at(file, &header, sizeof header, 0) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return false;
    for (size_t i = 0;
         i < header.e_phnum && read_at(file, &segment, sizeof segment, header.e_phoff + i * sizeof segment); i++) {
        size_t size = MIN(segment.p_filesz, sizeof notes);
        bool has_notes = segment.p_type == PT_NOTE && read_at(file, notes, size, segment.p_offset);
        Bytes build_id = find_build_id((Bytes){notes, has_notes ? size : 0});
        if (build_id.size) {
            *identity = hash_bytes(build_id);
            return true;
        }
    }
    return false;
}

// With no build id, the size and the modification time serve, which packages keep and which cost no reading.
Hash platform_file_identity(const char *path) {
    Hash identity = {0};
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return identity;
    if (!read_build_id(file, &identity) && fstat(file, &status) == 0)
        identity =
            (Hash){(uint64_t)status.st_size, (uint64_t)status.st_mtim.tv_sec << 30 ^ (uint64_t)status.st_mtim.tv_nsec};
    close(file);
    return identity;
}

static bool is_shader_library(const char *path) {
    const char *name = path_name(path);
    return strcasestr(name, "shaderc") || strcasestr(name, "glslang") || strcasestr(name, "spirv");
}

// The notes in memory are those of the code that runs, even if its file has been replaced since.
static Hash loaded_identity(const struct dl_phdr_info *object) {
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        Bytes notes = {(const char *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz};
        Bytes build_id = segment->p_type == PT_NOTE ? find_build_id(notes) : (Bytes){0};
        if (build_id.size)
            return hash_bytes(build_id);
    }
    return platform_file_identity(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe");
}

static int add_object_identity(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Hash *identity = context;
    if (!*object->dlpi_name || is_shader_library(object->dlpi_name)) {
        Hash both[] = {*identity, loaded_identity(object)};
        *identity = hash_bytes((Bytes){(const char *)both, sizeof both});
    }
    return 0;
}

const char *platform_library_path(void) {
    static const char here = 0;
    Dl_info info;
    return dladdr(&here, &info) && info.dli_fname ? info.dli_fname : "";
}

Hash platform_program_identity(void) {
    Hash identity = {0};
    dl_iterate_phdr(add_object_identity, &identity);
    return identity;
}

int platform_parent_of(Arena *arena, int process) {
    static const char label[] = "\nPPid:";
    Bytes status = bytes_of("");
    file_read(arena, text_format(arena, "/proc/%d/status", process), INT32_MAX, &status);
    const char *line = strstr(status.data, label);
    return line ? (int)strtol(line + strlen(label), NULL, 10) : 0;
}

Strings platform_words_of(Arena *arena, int process) {
    Strings words = {0};
    Bytes line = {0};
    file_read(arena, text_format(arena, "/proc/%d/cmdline", process), INT32_MAX, &line);
    for (size_t at = 0; at < line.size; at += strlen(line.data + at) + 1)
        ARRAY_PUSH(arena, words, line.data + at);
    return words;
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
void platform_tune_childrens_heaps(void) {
    setenv("GLIBC_TUNABLES",
           "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4194304:glibc.malloc.trim_threshold=67108864:"
           "glibc.malloc.mmap_threshold=2097152:glibc.malloc.tcache_count=250",
           false);
}

// The others are asked first, so that a launcher can take back what it has started on another machine.
static void end_family(int signal_number) {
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
        signal(SIGTERM, end_family);
    platform_end_with_parent();
    signal(SIGINT, SIG_IGN);
    signal(SIGTTOU, SIG_IGN); // it is no longer in the terminal's foreground
}

bool platform_peer_has_gone(uv_file socket) {
    struct pollfd state = {.fd = socket};
    return poll(&state, 1, 0) > 0 && (state.revents & POLLHUP);
}

void platform_kill_family(int head) {
    kill(-head, SIGKILL);
}

void platform_survive_broken_pipes(void) {
    signal(SIGPIPE, SIG_IGN);
}

static Bytes drain(Arena *arena, int file) {
    Buffer text = {.arena = arena};
    char piece[4096];
    for (ssize_t size; (size = read(file, piece, sizeof piece)) > 0 || (size < 0 && errno == EINTR);)
        if (size > 0 && text.size < 4 * sizeof piece)
            buffer_append(&text, piece, (size_t)size);
    close(file);
    return buffer_bytes(&text);
}

Isolated platform_isolate(Arena *arena, int (*work)(void *), void *context, unsigned seconds) {
    int ends[2], status = 0;
    if (pipe(ends) != 0)
        return (Isolated){.status = -1, .printed = bytes_of("")};
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(ends[1], STDERR_FILENO);
        _exit(work(context));
    }
    close(ends[1]);
    Bytes printed = drain(arena, ends[0]);
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return (Isolated){child > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                      WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU, printed};
}

enum { NAME_EVENTS = IN_CREATE | IN_DELETE | IN_MOVE, SELF_EVENTS = IN_DELETE_SELF | IN_MOVE_SELF };

uv_file notifier_create(void) {
    int notifier = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    return notifier < 0 ? uv_translate_sys_error(errno) : notifier;
}

int notifier_add(uv_file notifier, const char *folder) {
    int number = inotify_add_watch(notifier, folder,
                                   NAME_EVENTS | SELF_EVENTS | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_ONLYDIR |
                                       IN_EXCL_UNLINK);
    return number < 0 ? uv_translate_sys_error(errno) : number;
}

static FileChange change_of(uint32_t mask) {
    if (mask & (SELF_EVENTS | IN_Q_OVERFLOW | IN_UNMOUNT | IN_IGNORED))
        return FILE_UNKNOWN;
    if (mask & (IN_CLOSE_WRITE | IN_MOVED_TO))
        return FILE_SAVED;
    return mask & IN_MODIFY ? FILE_WRITING : mask & IN_ATTRIB ? FILE_TOUCHED : FILE_MOVING;
}

void notifier_drain(uv_file notifier, void (*take)(void *context, FolderEvent event), void *context) {
    _Alignas(struct inotify_event) char events[16 << 10];
    for (ssize_t size; (size = read(notifier, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            take(context, (FolderEvent){event->wd, event->len ? event->name : "", change_of(event->mask),
                                        event->mask & NAME_EVENTS});
            at += sizeof *event + event->len;
        }
    }
}
