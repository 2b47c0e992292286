#include "base/stamp.h"

#include "base/files.h"
#include "platform/status.h"

enum { CLOCK_TICK_MICROSECONDS = 20000, COARSE_TICK_MICROSECONDS = 2100000, MILLION = 1000000 };

static Stamp stamp_of(const uv_stat_t *status) {
    const uint64_t facts[] = {status->st_ino,
                              status->st_size,
                              (uint64_t)status->st_mtim.tv_sec,
                              (uint64_t)status->st_mtim.tv_nsec,
                              (uint64_t)status->st_ctim.tv_sec,
                              (uint64_t)status->st_ctim.tv_nsec};
    return hash_for_table((Bytes){(const char *)facts, sizeof facts}) | FIRST_FILE_STAMP;
}

static Stamp stamp_of_error(int error) {
    return means_missing(error) ? STAMP_MISSING : STAMP_UNREACHABLE;
}

Stamp file_stamp(const char *path) {
    uv_stat_t status;
    int error = platform_path_status(path, &status);
    return error ? stamp_of_error(error) : stamp_of(&status);
}

int64_t wall_clock(void) {
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    return now.tv_sec * MILLION + now.tv_usec;
}

static int64_t change_time(const uv_stat_t *status) {
    return (int64_t)status->st_ctim.tv_sec * MILLION + status->st_ctim.tv_nsec / 1000;
}

bool file_changed_since(const char *path, int64_t time) {
    uv_stat_t status;
    return platform_path_status(path, &status) == 0 && change_time(&status) > time &&
           change_time(&status) <= wall_clock();
}

int64_t time_before_change(const char *path) {
    uv_stat_t status;
    int64_t earliest = wall_clock() - CLOCK_TICK_MICROSECONDS;
    return platform_path_status(path, &status) == 0 ? MAX(change_time(&status) - 1, earliest) : earliest;
}

void wait_for_clock_tick(void) {
    uv_sleep(CLOCK_TICK_MICROSECONDS / 1000);
}

// `time` is no later than the reading began.
static Stamp settled_stamp(const uv_stat_t *status, int64_t time) {
    bool has_coarse_times = status->st_ctim.tv_nsec % (10 * MILLION) == 0; // as on FAT and some network mounts
    int64_t tick = has_coarse_times ? COARSE_TICK_MICROSECONDS : CLOCK_TICK_MICROSECONDS;
    return time - change_time(status) < tick ? STAMP_UNSETTLED : stamp_of(status);
}

Stamp file_stamp_before_reading(const char *path) {
    uv_stat_t status;
    int error = platform_path_status(path, &status);
    return error ? stamp_of_error(error) : settled_stamp(&status, wall_clock());
}

int read_and_stamp(Arena *arena, const char *path, size_t limit, Bytes *content, Stamp *stamp) {
    uv_stat_t status = {0};
    int64_t start = wall_clock();
    int error = file_read_with_status(arena, path, limit, content, &status);
    *stamp = !error || error == UV_EISDIR ? settled_stamp(&status, start) : stamp_of_error(error);
    return error;
}

int publish_and_stamp(const char *path, Bytes content, Stamp *stamp) {
    uv_stat_t status;
    int error = file_publish_with_status(path, content, &status);
    *stamp = error ? STAMP_UNSETTLED : stamp_of(&status);
    return error;
}
