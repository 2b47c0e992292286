#include "pipeline/cache/cache.h"

#include "base/files.h"
#include "base/path.h"
#include "base/programs.h"
#include "base/strings.h"
#include "platform/platform.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SHARD_COUNT = 16,
    KEY_DIGITS = 32,
    DISK_BLOCK = 4096,
    DEFAULT_MEBIBYTES = 2048,
    LONGEST_WAIT_MILLISECONDS = 3000, // the holder may be a build that its user has suspended
};

static bool parse_size(Arena *arena, const char *text, uint64_t *size) {
    size_t digits = strspn(text, "0123456789");
    const char *unit = text_lower(arena, text + digits), *const units = "kmg";
    const char *found = *unit ? strchr(units, *unit) : NULL;
    uint32_t number;
    if (!text_to_number(text_from_bytes(arena, (Bytes){text, digits}), &number) || (*unit && (!found || unit[1])))
        return false;
    *size = (uint64_t)number << (found ? 10 * (found - units + 1) : 0);
    return true;
}

static const char *default_folder(Arena *arena) {
    const char *caches = environment_value(arena, USER_CACHES_VARIABLE), *home = environment_value(arena, "HOME");
    return caches ? path_join(arena, caches, "kiln") : home ? path_join(arena, home, ".cache/kiln") : NULL;
}

const char *cache_configure(Arena *arena, Cache *cache) {
    const char *folder = environment_value(arena, "KILN_CACHE_DIR"),
               *size = environment_value(arena, "KILN_CACHE_SIZE");
    *cache = (Cache){folder ? folder : default_folder(arena), (uint64_t)DEFAULT_MEBIBYTES << 20};
    cache->folder = cache->folder ? absolute_path(arena, cache->folder) : NULL;
    if (size && !parse_size(arena, size, &cache->size_limit))
        return text_format(arena, "KILN_CACHE_SIZE cannot be '%s': expected a size such as 500M or 4G", size);
    return NULL;
}

static const char *shard_path(Arena *arena, const char *folder, uint64_t shard) {
    return text_format(arena, "%s/jobs/%" PRIx64, folder, shard);
}

static void mark_as_used(uv_file file) {
    double seconds = (double)wall_clock() / 1e6;
    uv_fs_t request;
    uv_fs_futime(NULL, &request, file, seconds, seconds, NULL);
    uv_fs_req_cleanup(&request);
}

CacheSlot cache_open(Arena *arena, const char *folder, Hash key) {
    CacheSlot slot = {arena, .file = -1};
    if (!folder)
        return slot;
    slot.path = text_format(arena, "%s/%016" PRIx64 "%016" PRIx64, shard_path(arena, folder, key.low % SHARD_COUNT),
                            key.high, key.low);
    slot.file = file_open(slot.path, UV_FS_O_RDWR | UV_FS_O_CREAT);
    if (slot.file < 0 &&
        (slot.file = file_open(slot.path, UV_FS_O_RDONLY)) < 0) // a cache that is read-only still serves
        return slot;
    for (int waited = 0; !platform_lock(slot.file, false) && waited < LONGEST_WAIT_MILLISECONDS; waited++)
        uv_sleep(1);
    Bytes content = {0};
    slot.is_empty = descriptor_read(arena, slot.file, INT32_MAX, &content) == 0 && content.size == 0;
    RecordReader reader = record_unseal(content);
    if (!reader.failed) {
        slot.entry = reader.rest;
        mark_as_used(slot.file);
    }
    return slot;
}

static uint64_t size_on_disk(uint64_t size) {
    return (size + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
}

uint64_t cache_store(CacheSlot *slot, Bytes entry) {
    if (slot->file < 0)
        return 0;
    Buffer record = {.arena = slot->arena};
    buffer_reserve(&record, entry.size + sizeof(Hash));
    buffer_append(&record, entry.data, entry.size);
    Bytes sealed = record_seal(&record);
    if (!slot->is_empty) { // Windows may not replace a file that is open
        file_close(slot->file);
        slot->file = -1;
    }
    if ((slot->is_empty ? descriptor_write(slot->file, sealed) : file_write(slot->path, sealed)) != 0)
        return 0;
    slot->is_empty = false;
    return size_on_disk(sealed.size);
}

void cache_close(CacheSlot *slot) {
    if (slot->is_empty)
        file_remove(slot->path);
    if (slot->file >= 0)
        file_close(slot->file);
}

typedef struct StoredEntry {
    const char *path;
    uint64_t size;
    int64_t used; // in nanoseconds
} StoredEntry;

static int compare_newest_first(const void *a, const void *b) {
    int64_t first = ((const StoredEntry *)a)->used, second = ((const StoredEntry *)b)->used;
    return (first < second) - (first > second);
}

// Returns the size that is left. Files that are not named like entries are not Kiln's, and stay.
static uint64_t evict(Arena *arena, const char *folder, uint64_t kept_size) {
    ARRAY(StoredEntry) entries = {0};
    for (uint64_t shard = 0; shard < SHARD_COUNT; shard++) {
        const char *path = shard_path(arena, folder, shard);
        Strings names = folder_names(arena, path);
        FOR_EACH(const char *, name, names) {
            const char *file = path_join(arena, path, *name);
            uv_stat_t status;
            if (strspn(*name, "0123456789abcdef") == KEY_DIGITS && !(*name)[KEY_DIGITS] && !file_status(file, &status))
                ARRAY_PUSH(arena, entries,
                           (StoredEntry){file, size_on_disk(status.st_size),
                                         status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec});
        }
    }
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, compare_newest_first);
    uint64_t total = 0, left = 0;
    FOR_EACH(StoredEntry, entry, entries)
        if ((total += entry->size) <= kept_size || file_remove(entry->path) != 0)
            left += entry->size;
    return left;
}

void cache_account(Arena *arena, const Cache *cache, uint64_t added) {
    const char *path = added ? path_join(arena, cache->folder, "jobs/size") : NULL;
    uv_file file = path ? file_open(path, UV_FS_O_RDWR | UV_FS_O_CREAT) : -1;
    if (file < 0)
        return;
    platform_lock(file, true);
    Bytes content = {0};
    descriptor_read(arena, file, DISK_BLOCK, &content);
    RecordReader counted = record_unseal(content);
    uint64_t size = take_wide_number(&counted) + added;
    if (size > cache->size_limit)
        size = evict(arena, cache->folder, cache->size_limit / 5 * 4);
    else if (counted.failed && content.size)
        size = evict(arena, cache->folder, cache->size_limit);
    Buffer record = {.arena = arena};
    put_wide_number(&record, size);
    descriptor_overwrite(file, record_seal(&record));
    file_close(file);
}
