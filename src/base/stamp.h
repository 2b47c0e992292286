// Tells cheaply that a file has not changed. When a stamp differs, only the content can say whether it has.
#pragma once

#include "base/hash.h"

// Stands for a file's inode, size and times. The change time is among them, which no program can set back.
typedef uint64_t Stamp;

enum {
    STAMP_UNSETTLED, // equals no file's stamp
    STAMP_MISSING,
    STAMP_UNREACHABLE, // something may be there, behind a folder that cannot be entered or a circle of links
    FIRST_FILE_STAMP = 4,
};

Stamp file_stamp(const char *path);

// Take it before reading the file. If the file changed so lately that another change could get the same times, the
// stamp is unsettled, and the next check reads the content again.
Stamp file_stamp_before_reading(const char *path);
// file_read with that stamp, and file_publish with the stamp of what is then there. Each opens the file once.
int read_and_stamp(Arena *arena, const char *path, size_t limit, Bytes *content, Stamp *stamp);
int publish_and_stamp(const char *path, Bytes content, Stamp *stamp);

// The time now, in microseconds, as files are stamped with it.
int64_t wall_clock(void);
bool file_changed_since(const char *path, int64_t time);

// A stamp, and the content that was found after it was taken.
typedef struct Observation {
    Stamp stamp;
    Hash hash; // zero if nothing is there
} Observation;

// The times of files lag behind the wall clock by up to a tick. Given a file that has just changed, this is a time that
// all later changes are after.
int64_t time_before_change(const char *path);
void wait_for_clock_tick(void);
