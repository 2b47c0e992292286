// What it takes to build a job with no cache, as workers measured it when they did the work.
#pragma once

#include "base/record.h"

// Jobs that share a compile have one id for it.
typedef struct TimedCompile {
    uint64_t id, nanoseconds;
} TimedCompile;

// A job has one, and one more for each target that takes another's output.
typedef ARRAY(TimedCompile) TimedCompiles;

typedef struct JobTime {
    uint64_t own_nanoseconds; // to preprocess it and write its files, which no cache spares it
    TimedCompiles compiles;
} JobTime;

void put_compiles(Buffer *record, TimedCompiles compiles);
TimedCompiles take_compiles(Arena *arena, RecordReader *reader);
void append_compiles(Arena *arena, TimedCompiles *compiles, TimedCompiles added);
