#include "base/files.h"

#include "base/path.h"
#include "platform/platform.h"
#include "platform/status.h"

#include <inttypes.h>
#include <stdlib.h>

enum { STANDARD_OUTPUT = 1, LARGEST_TRANSFER = 1 << 30 };

// Repeats the call for a while, as long as it fails because another program has the file open.
#define WHEN_FREE(result, call)                                                                                        \
    for (uint64_t since = 0; platform_wait_for_holder((result) = (call), &since);) {                                   \
    }

static int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

static bool has_type(const uv_stat_t *status, FileKind kind) {
    return platform_file_kind(status) == kind;
}

static int transfer(uv_file file, char *data, size_t size, bool writing) {
    uv_fs_t request;
    uv_buf_t buffer = uv_buf_init(data, (unsigned)MIN(size, (size_t)LARGEST_TRANSFER));
    return finish(&request, (writing ? uv_fs_write : uv_fs_read)(NULL, &request, file, &buffer, 1, -1, NULL));
}

static int read_to_end(Arena *arena, uv_file file, const uv_stat_t *status, size_t limit, Bytes *content) {
    if (has_type(status, FILE_KIND_FOLDER))
        return UV_EISDIR;
    size_t expected = status->st_size;
    if (expected > limit)
        return UV_EFBIG;
    size_t size = 0, capacity = expected + 2;
    char *data = arena_allocate_raw(arena, capacity);
    for (int count; (count = transfer(file, data + size, capacity - 1 - size, false)) != 0;) {
        if (count < 0)
            return count;
        size += (size_t)count;
        if (size > limit)
            return UV_EFBIG;
        if (size == expected)
            break; // one byte more was asked for, so this is the end
        if (size == capacity - 1) {
            data = arena_grow(arena, data, capacity, capacity * 2 + 4096);
            capacity = capacity * 2 + 4096;
        }
    }
    data[size] = 0;
    *content = (Bytes){data, size};
    return 0;
}

int descriptor_read(Arena *arena, uv_file file, size_t limit, Bytes *content) {
    uv_stat_t status;
    int error = platform_descriptor_status(file, &status);
    return error ? error : read_to_end(arena, file, &status, limit, content);
}

bool descriptor_read_exactly(uv_file file, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        int count = transfer(file, (char *)data + done, size - done, false);
        if (count <= 0 && count != UV_EINTR)
            return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

int descriptor_write(uv_file file, Bytes content) {
    for (size_t done = 0; done < content.size;) {
        int count = transfer(file, (char *)content.data + done, content.size - done, true);
        if (count < 0)
            return count;
        done += (size_t)count;
    }
    return 0;
}

int descriptor_read_some(uv_file file, Buffer *content) {
    char space[16 << 10];
    int size = transfer(file, space, sizeof space, false);
    buffer_append(content, space, (size_t)MAX(size, 0));
    return size;
}

int descriptor_overwrite(uv_file file, Bytes content) {
    uv_fs_t request;
    uv_buf_t buffer = uv_buf_init((char *)content.data, (unsigned)content.size);
    int written = finish(&request, uv_fs_write(NULL, &request, file, &buffer, 1, 0, NULL));
    return written < 0 ? written : finish(&request, uv_fs_ftruncate(NULL, &request, file, written, NULL));
}

static int make_folder(const char *path) {
    uv_fs_t request;
    int error = finish(&request, uv_fs_mkdir(NULL, &request, SYSTEM_PATH(path), 0777, NULL));
    return error == UV_EEXIST ? 0 : error;
}

// And the folders above that.
static int make_parent(const char *path) {
    Arena arena = {0};
    const char *parent = path_folder(&arena, path);
    int error = make_folder(parent);
    if (error == UV_ENOENT && path_name(parent) != parent && !path_is_top(parent) && (error = make_parent(parent)) == 0)
        error = make_folder(parent);
    arena_free(&arena);
    return error;
}

static uv_file open_when_free(const char *path, int flags) {
    uv_file file;
    WHEN_FREE(file, platform_open(path, flags))
    return file;
}

uv_file file_open(const char *path, int flags) {
    uv_file file = open_when_free(path, flags);
    if (file != UV_ENOENT || !(flags & UV_FS_O_CREAT))
        return file;
    int error = make_parent(path);
    return error ? error : open_when_free(path, flags);
}

void file_close(uv_file file) {
    uv_fs_t request;
    finish(&request, uv_fs_close(NULL, &request, file, NULL));
}

// An open of a pipe would wait for a writer. That of a file on which a file server has a lease must wait.
static uv_file open_unless_pipe(const char *path, uv_stat_t *status) {
    uv_file file = file_open(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK);
    if (file == UV_EAGAIN)
        file = file_open(path, UV_FS_O_RDONLY);
    if (file < 0)
        return file;
    int error = platform_descriptor_status(file, status);
    if (!error && !has_type(status, FILE_KIND_PIPE))
        return file;
    file_close(file);
    return error ? error : UV_ESPIPE;
}

int file_read_with_status(Arena *arena, const char *path, size_t limit, Bytes *content, uv_stat_t *status) {
    uv_file file = open_unless_pipe(path, status);
    if (file < 0)
        return file;
    int error = read_to_end(arena, file, status, limit, content);
    file_close(file);
    return error;
}

int file_read(Arena *arena, const char *path, size_t limit, Bytes *content) {
    return file_read_with_status(arena, path, limit, content, &(uv_stat_t){0});
}

int file_or_pipe_read(Arena *arena, const char *path, size_t limit, Bytes *content) {
    uv_file file = file_open(path, UV_FS_O_RDONLY);
    if (file < 0)
        return file;
    int error = descriptor_read(arena, file, limit, content);
    file_close(file);
    return error;
}

typedef struct LimitedFile {
    uv_file file;
    int64_t room;
} LimitedFile;

static int read_within_limit(void *context, char *data, size_t size) {
    LimitedFile *limited = context;
    int count = transfer(limited->file, data, size, false);
    return count > 0 && (limited->room -= count) < 0 ? UV_EFBIG : count;
}

int file_hash(const char *path, Hash *hash) {
    LimitedFile limited = {open_unless_pipe(path, &(uv_stat_t){0}), INT32_MAX};
    if (limited.file < 0)
        return limited.file;
    int error = hash_stream(read_within_limit, &limited, hash);
    file_close(limited.file);
    return error;
}

// A network share may tell only now that the disk is full.
static int close_written(uv_file file, int error) {
    uv_fs_t request;
    int close_error = finish(&request, uv_fs_close(NULL, &request, file, NULL));
    return error ? error : close_error;
}

static int write_in_place(const char *path, Bytes content) {
    uv_file file = file_open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC);
    return file < 0 ? file : close_written(file, descriptor_write(file, content));
}

static const char *temporary_path(Arena *arena, const char *path) {
    const char *name = path_name(path);
    return text_format(arena, "%.*s.kiln-%016" PRIx64 ".tmp", (int)(name - path), path, hash_for_table(bytes_of(name)));
}

void remove_temporary(const char *path) {
    Arena arena = {0};
    file_remove(temporary_path(&arena, path));
    arena_free(&arena);
}

// `status`, unless it is NULL, gets that of the new file.
static int write_and_rename(const char *path, const char *temporary, int flags, Bytes content, uv_stat_t *status) {
    uv_file file = file_open(temporary, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_NOFOLLOW | OPEN_TO_RENAME | flags);
    if (file < 0)
        return file;
    int error = descriptor_write(file, content);
    if (!error && platform_rename_open_file(file, path))
        return close_written(file, status ? platform_descriptor_status(file, status) : 0);
    if ((error = close_written(file, error)) != 0)
        return error;
    WHEN_FREE(error, platform_rename(temporary, path))
    return error || !status ? error : platform_path_status(path, status);
}

static int replace_through(const char *path, const char *temporary, int flags, Bytes content, uv_stat_t *status) {
    int error = write_and_rename(path, temporary, flags, content, status);
    if (error)
        file_remove(temporary);
    return error;
}

int file_replace(const char *path, Bytes content) {
    Arena arena = {0};
    int error = replace_through(path, temporary_path(&arena, path), UV_FS_O_TRUNC, content, NULL);
    arena_free(&arena);
    return error;
}

int file_publish_with_status(const char *path, Bytes content, uv_stat_t *status) {
    Arena arena = {0};
    Bytes old;
    bool unchanged = file_read_with_status(&arena, path, content.size, &old, status ? status : &(uv_stat_t){0}) == 0 &&
                     bytes_equal(old, content);
    int error = unchanged ? 0 : replace_through(path, temporary_path(&arena, path), UV_FS_O_TRUNC, content, status);
    arena_free(&arena);
    return error;
}

int file_publish(const char *path, Bytes content) {
    return file_publish_with_status(path, content, NULL);
}

// While this one waited, the writer before it may have renamed the file.
static uv_file lock_temporary(const char *temporary) {
    for (;;) {
        uv_file file = file_open(temporary, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_NOFOLLOW);
        if (file < 0 || (platform_lock(file, true) && file_is_at(file, temporary)))
            return file;
        file_close(file);
    }
}

static int link_status(const char *path, uv_stat_t *status) {
    uv_fs_t request;
    int error = finish(&request, uv_fs_lstat(NULL, &request, SYSTEM_PATH(path), NULL));
    *status = request.statbuf;
    return error;
}

int file_write(const char *path, Bytes content) {
    if (text_equal(path, "-"))
        return descriptor_write(STANDARD_OUTPUT, content);
    uv_stat_t status;
    if (link_status(path, &status) == 0 && !has_type(&status, FILE_KIND_PLAIN))
        return write_in_place(path, content);
    Arena arena = {0};
    const char *temporary = temporary_path(&arena, path);
    uv_file lock = lock_temporary(temporary);
    // ext4 writes a file out when it is closed after a truncation, even of nothing.
    bool is_empty = file_status(temporary, &status) == 0 && !status.st_size;
    int error = lock < 0 ? lock : replace_through(path, temporary, is_empty ? 0 : UV_FS_O_TRUNC, content, NULL);
    if (lock >= 0)
        file_close(lock);
    arena_free(&arena);
    return error;
}

bool means_missing(int error) {
    return error == UV_ENOENT || error == UV_ENOTDIR || error == UV_EISDIR || error == UV_ENAMETOOLONG;
}

int file_status(const char *path, uv_stat_t *status) {
    uv_fs_t request;
    int error = finish(&request, uv_fs_stat(NULL, &request, SYSTEM_PATH(path), NULL));
    *status = request.statbuf;
    return error;
}

static bool have_one_real_path(const char *a, const char *b) {
    Arena arena = {0};
    const char *first = file_real_path(&arena, a), *second = file_real_path(&arena, b);
    bool is_one = first && second && text_equal(first, second);
    arena_free(&arena);
    return is_one;
}

// Some network and virtual drives on Windows give every file the number 0.
bool is_same_file(const char *a, const char *b) {
    uv_stat_t first, second;
    return file_status(a, &first) == 0 && file_status(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino && (first.st_ino || have_one_real_path(a, b));
}

bool file_is_at(uv_file file, const char *path) {
    uv_stat_t open, status;
    return platform_descriptor_status(file, &open) == 0 && platform_path_status(path, &status) == 0 &&
           open.st_ino == status.st_ino;
}

bool file_starts_with(const char *path, Bytes magic) {
    uv_stat_t status;
    uv_file file = platform_path_status(path, &status) == 0 && status.st_size ? file_open(path, UV_FS_O_RDONLY) : -1;
    if (file < 0)
        return false;
    Arena arena = {0};
    char *start = arena_allocate_raw(&arena, magic.size);
    bool is_equal = descriptor_read_exactly(file, start, magic.size) && bytes_equal((Bytes){start, magic.size}, magic);
    arena_free(&arena);
    file_close(file);
    return is_equal;
}

bool file_passes(const char *path, bool (*test)(Bytes content)) {
    Arena arena = {0};
    Bytes content;
    uv_stat_t status;
    bool passes = platform_path_status(path, &status) == 0 && has_type(&status, FILE_KIND_PLAIN) &&
                  file_read(&arena, path, SIZE_MAX / 2, &content) == 0 && test(content);
    arena_free(&arena);
    return passes;
}

bool file_is_foreign(const char *path, bool (*is_own)(Bytes content)) {
    uv_stat_t status;
    return platform_path_status(path, &status) == 0 && has_type(&status, FILE_KIND_PLAIN) && status.st_size &&
           !file_passes(path, is_own);
}

bool file_exists(const char *path) {
    bool leads_to_folder;
    return platform_path_exists(path, &leads_to_folder) && !leads_to_folder;
}

bool is_folder(const char *path) {
    bool leads_to_folder;
    return platform_path_exists(path, &leads_to_folder) && leads_to_folder;
}

bool is_plain_folder(const char *path) {
    uv_stat_t status;
    return link_status(path, &status) == 0 && has_type(&status, FILE_KIND_FOLDER);
}

int file_remove(const char *path) {
    uv_fs_t request;
    int error;
    WHEN_FREE(error, finish(&request, uv_fs_unlink(NULL, &request, SYSTEM_PATH(path), NULL)))
    return error;
}

int file_check_access(const char *path, FileAccess access) {
    uv_fs_t request;
    return finish(&request, uv_fs_access(NULL, &request, SYSTEM_PATH(path), (int)access, NULL));
}

const char *file_link_text(Arena *arena, const char *path) {
    uv_fs_t request;
    bool is_link = uv_fs_readlink(NULL, &request, SYSTEM_PATH(path), NULL) == 0;
    const char *text = is_link ? path_with_slashes(arena, text_copy(arena, request.ptr)) : NULL;
    uv_fs_req_cleanup(&request);
    return text;
}

const char *file_real_path(Arena *arena, const char *path) {
    uv_fs_t request;
    const char *real =
        uv_fs_realpath(NULL, &request, SYSTEM_PATH(path), NULL) == 0 ? text_copy(arena, request.ptr) : NULL;
    uv_fs_req_cleanup(&request);
    return real && HAS_DRIVES ? path_tidy(arena, real) : real;
}

const char *absolute_path(Arena *arena, const char *path) {
    const char *here = path_is_absolute(path) ? NULL : file_real_path(arena, ".");
    return path_with_slashes(arena, here ? path_join(arena, here, path) : path);
}

int folder_remove(const char *path) {
    uv_fs_t request;
    return finish(&request, uv_fs_rmdir(NULL, &request, SYSTEM_PATH(path), NULL));
}

int folder_enter(const char *path) {
    return uv_chdir(SYSTEM_PATH(path));
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const FolderEntry *)a)->name, ((const FolderEntry *)b)->name);
}

int folder_list(Arena *arena, const char *path, FolderEntries *entries) {
    *entries = (FolderEntries){0};
    uv_fs_t request;
    int count = uv_fs_scandir(NULL, &request, SYSTEM_PATH(path), 0, NULL);
    for (uv_dirent_t entry; count > 0 && uv_fs_scandir_next(&request, &entry) == 0;)
        ARRAY_PUSH(arena, *entries, (FolderEntry){text_copy(arena, entry.name), entry.type});
    if (NAMES_IGNORE_CASE && entries->count) // where libuv keeps the file system's order
        qsort(entries->items, entries->count, sizeof *entries->items, compare_entries);
    return finish(&request, MIN(count, 0));
}

Strings folder_names(Arena *arena, const char *path) {
    Strings names = {0};
    FolderEntries entries;
    folder_list(arena, path, &entries);
    FOR_EACH(FolderEntry, entry, entries)
        ARRAY_PUSH(arena, names, entry->name);
    return names;
}

void folder_remove_with_files(const char *path) {
    Arena arena = {0};
    Strings names = is_plain_folder(path) ? folder_names(&arena, path) : (Strings){0};
    FOR_EACH(const char *, name, names) {
        const char *inner = path_join(&arena, path, *name);
        if (file_remove(inner) != 0)
            folder_remove_with_files(inner);
    }
    folder_remove(path);
    arena_free(&arena);
}
