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

Stamp file_stamp_before_reading(const char *path) {
    uv_stat_t status;
    int error = platform_path_status(path, &status);
    if (error)
        return stamp_of_error(error);
    int64_t age = wall_clock() - change_time(&status);
    bool has_coarse_times = status.st_ctim.tv_nsec % (10 * MILLION) == 0; // as on FAT and some network mounts
    return age < (has_coarse_times ? COARSE_TICK_MICROSECONDS : CLOCK_TICK_MICROSECONDS) ? STAMP_UNSETTLED
                                                                                         : stamp_of(&status);
}
