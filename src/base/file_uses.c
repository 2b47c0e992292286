#include "base/file_uses.h"

#include "base/files.h"
#include "platform/platform.h"

#include <inttypes.h>

typedef struct FileUse {
    const char *path;
    bool is_write;
} FileUse;

FileUses file_uses_empty(Arena *arena) {
    return (FileUses){arena, .paths = real_paths_create(arena), .uses.arena = arena};
}

// The inode, which hard links share, or the real path of a file that has none yet. NULL for a device or a pipe.
static const char *identity_of(FileUses *uses, const char *path) {
    uv_stat_t status;
    if (file_status(path, &status) != 0)
        return real_path(&uses->paths, path);
    if (platform_file_kind(&status) != FILE_KIND_PLAIN)
        return NULL;
    if (!status.st_ino) // see is_same_file
        return real_path(&uses->paths, path);
    return text_format(uses->arena, "%" PRIu64 ":%" PRIu64, status.st_dev, status.st_ino);
}

// Returns the file's earlier use, or NULL.
static const FileUse *add_use(FileUses *uses, FileUse use) {
    const char *identity = identity_of(uses, use.path);
    if (!identity)
        return NULL;
    MapEntry *entry = map_entry(&uses->uses, bytes_of(identity));
    if (entry->value)
        return entry->value;
    use.path = text_copy(uses->arena, use.path);
    entry->value = arena_copy(uses->arena, &use, sizeof use);
    return NULL;
}

void file_uses_read(FileUses *uses, const char *path) {
    add_use(uses, (FileUse){path, false});
}

const char *file_uses_write(FileUses *uses, const char *path) {
    const FileUse *first = add_use(uses, (FileUse){path, true});
    if (!first)
        return NULL;
    const char *alias = text_equal(path, first->path) ? "" : text_format(uses->arena, ", as '%s'", first->path);
    return text_format(uses->arena, "'%s' is %s%s; choose another file", path,
                       first->is_write ? "another output too" : "an input", alias);
}
