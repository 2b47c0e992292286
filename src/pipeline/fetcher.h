// Decides, for one worker, which entries are worth fetching from the shared cache, and when to stop asking.
//
// A download is reckoned by the quickest answers so far, since a busy machine only ever adds to them. A compile is
// reckoned by the time that the server has on record or, before it is asked, by the pace of like jobs.
#pragma once

#include "base/map.h"
#include "pipeline/shared_cache.h"

// What a compile's time depends on.
typedef struct Effort {
    uint64_t kind; // equal for jobs that go through the same compiler in the same way
    uint64_t size; // of the input, in any unit that suits the kind
} Effort;

// Set `cache` and zero the rest. It must not move once used. Times are in nanoseconds.
typedef struct Fetcher {
    const SharedCache *cache;
    Arena arena;
    SharedClient client;
    bool has_given_up;
    uint32_t answer_count;
    uint64_t round_trip;
    double time_per_byte;      // 0 before the first download
    Map paces;                 // a kind to its Pace
    uint64_t spent;            // on the server
    uint64_t spared, compiled; // by what it sent, and on compiling
    // Of the entries that were there and not fetched: the time on record, and the time that compiling then took.
    uint64_t just_declined, declined_there, declined_here;
} Fetcher;

// `data` is NULL if the job is to be compiled.
Bytes fetcher_fetch(Fetcher *fetcher, Arena *arena, Hash key, Effort effort, ServerTrouble *trouble);
void fetcher_note_compile(Fetcher *fetcher, Effort effort, uint64_t nanoseconds);
void fetcher_end(Fetcher *fetcher);
