// Decides, for one worker, which entries are worth fetching from the shared cache, and when to stop asking.
//
// A small shader compiles faster than a distant server answers, and docs/teams.md promises that it is then not fetched.
// With answers after 50 ms, fetching FSR2's 166 HLSL entries would take 8 s, and choosing takes 0.6 s.
//
// A download's time is estimated from the quickest answers so far, since a busy machine only ever adds to them. A
// compile's is the time that the server has on record or, before it is asked, follows from the speed of similar jobs.
#pragma once

#include "base/map.h"
#include "pipeline/remote/shared_cache.h"

// What a compile's time depends on.
typedef struct CompileCost {
    uint64_t kind; // equal for jobs that go through the same compiler in the same way
    uint64_t size; // of the input, in any unit that suits the kind
} CompileCost;

// It must not move once used. Times are in nanoseconds.
typedef struct Fetcher {
    const SharedCache *cache;
    Arena arena;
    SharedClient client;
    bool has_given_up;
    uint32_t answer_count;
    uint64_t round_trip;
    double time_per_byte; // 0 before the first download
    Map paces;            // a kind to its Pace
    uint64_t spent;       // waiting for the server
    uint64_t spared;      // the recorded compile times of the entries that it sent
    uint64_t compiled;    // spent compiling
    // Entries that the server had and that were compiled anyway tell how fast this machine is beside the writer's.
    uint64_t just_declined;                 // the recorded time of the current job's, or 0
    uint64_t declined_there, declined_here; // the sums of their recorded and their real times
} Fetcher;

static inline Fetcher fetcher_create(const SharedCache *cache) {
    return (Fetcher){.cache = cache};
}

// `data` is NULL if the job is to be compiled.
Bytes fetcher_fetch(Fetcher *fetcher, Arena *arena, Hash key, CompileCost cost, ServerError *error);
void fetcher_note_compile(Fetcher *fetcher, CompileCost cost, uint64_t nanoseconds);
void fetcher_end(Fetcher *fetcher);
