// Files and folders, through libuv. An `int` result is 0 or a libuv error, which uv_strerror explains.
#pragma once

#include "base/array.h"
#include "base/hash.h"
#include "base/text.h"

#include <uv.h>

// The content is followed by a NUL. A file larger than `limit` gives UV_EFBIG. A pipe gives UV_ESPIPE, since it may
// never be written to, and cannot be read twice.
int file_read(Arena *arena, const char *path, size_t limit, Bytes *content);
// The same, but it waits for a pipe's content. For a path on a command line, such as /dev/stdin.
int file_or_pipe_read(Arena *arena, const char *path, size_t limit, Bytes *content);
// file_read, and the status of the file from before it was read. To open a file only once matters on Windows.
int file_read_with_status(Arena *arena, const char *path, size_t limit, Bytes *content, uv_stat_t *status);
// Of a file of up to 2 GiB. It is read in pieces, since fresh memory for a compiler's library costs more than its hash.
int file_hash(const char *path, Hash *hash);
int descriptor_read(Arena *arena, uv_file file, size_t limit, Bytes *content);
// Appends what one read gives. Returns its size, which is 0 at the end, or an error.
int descriptor_read_some(uv_file file, Buffer *content);
// Waits for all of it, and returns false if the file ends first.
bool descriptor_read_exactly(uv_file file, void *data, size_t size);
int descriptor_write(uv_file file, Bytes content);
// Makes `content` the whole of an open file.
int descriptor_overwrite(uv_file file, Bytes content);

// Returns a descriptor or an error. With UV_FS_O_CREAT, missing folders are made too.
uv_file file_open(const char *path, int flags);
void file_close(uv_file file);

// Writes a hidden temporary beside the path and renames it, so that no reader sees half a file. The caller must be the
// only writer.
int file_replace(const char *path, Bytes content);
// The same, but a file that already has this content is not touched.
int file_publish(const char *path, Bytes content);
int file_publish_with_status(const char *path, Bytes content, uv_stat_t *status);
// Removes what a writer of the path has left if it was killed. The next writer does that too.
void remove_temporary(const char *path);
// For a path that the user chose, which may be "-", a device or a link, and which others may be writing too.
int file_write(const char *path, Bytes content);

// Whether the error says that there is no such file or folder to read, and not that one cannot be read.
bool means_missing(int error);
int file_status(const char *path, uv_stat_t *status);
// Whether both lead to one file or folder, through links of either kind.
bool is_same_file(const char *a, const char *b);
// Whether the open file is still the one at the path.
bool file_is_at(uv_file file, const char *path);
// Whether the file can be read, and its content passes the test.
bool file_passes(const char *path, bool (*test)(Bytes content));
// Whether it has a content that fails the test. An empty file, a device or a pipe has none.
bool file_is_foreign(const char *path, bool (*is_own)(Bytes content));
// False for a pipe, which it leaves unread.
bool file_starts_with(const char *path, Bytes magic);
bool file_exists(const char *path);
bool is_folder(const char *path);
bool is_plain_folder(const char *path); // and not a link to one
int file_remove(const char *path);

typedef enum FileAccess { ACCESS_EXECUTE = 1, ACCESS_READ = 4 } FileAccess;

int file_check_access(const char *path, FileAccess access);
// NULL if the path is no link.
const char *file_link_text(Arena *arena, const char *path);
// Absolute and free of links; NULL if nothing is there.
const char *file_real_path(Arena *arena, const char *path);

// From the working folder, whether or not anything is there.
const char *absolute_path(Arena *arena, const char *path);

int folder_enter(const char *path);
int folder_remove(const char *path);
void folder_remove_with_files(const char *path); // at any depth; no link is followed

typedef struct FolderEntry {
    const char *name;
    uv_dirent_type_t type;
} FolderEntry;

typedef ARRAY(FolderEntry) FolderEntries;

// Sorted by name.
int folder_list(Arena *arena, const char *path, FolderEntries *entries);
// Empty if the folder cannot be read, so not for what a result depends on.
Strings folder_names(Arena *arena, const char *path);
