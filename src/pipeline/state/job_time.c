#include "pipeline/state/job_time.h"

void put_compiles(Buffer *record, TimedCompiles compiles) {
    put_bytes(record, (Bytes){(const char *)compiles.items, compiles.count * sizeof *compiles.items});
}

TimedCompiles take_compiles(Arena *arena, RecordReader *reader) {
    Bytes bytes = take_bytes(reader);
    uint32_t count = (uint32_t)(bytes.size / sizeof(TimedCompile));
    return (TimedCompiles){arena_copy(arena, bytes.data, bytes.size), count, count};
}

void append_compiles(Arena *arena, TimedCompiles *compiles, TimedCompiles added) {
    FOR_EACH(const TimedCompile, compile, added)
        ARRAY_PUSH(arena, *compiles, *compile);
}
