// Gets a task's results with the least work. In turn it tries:
//
//   1. a recent job that differs only in macros that its compiler never consulted;
//   2. a recent job, or an entry in the cache, with the same tokens, or for GLSL the same files and consulted macros;
//   3. such an entry from a farm or from the shared cache;
//   4. for an outside DXC, a job that its preprocessor shows to be equal;
//   5. the compiler, which itself validates and optimises equal modules once.
//
// What it finds counts only if every file that the compiler really read for it is still the same.
#pragma once

#include "pipeline/cache/recent_jobs.h"
#include "pipeline/remote/fetcher.h"
#include "pipeline/worker/observer.h"

// One for each worker. It must not move once started.
typedef struct Producer {
    Session session;
    const char *cache_folder; // may be NULL
    Hash identity;            // of this Kiln
    Hash identity_with_llvm;  // for the jobs that need it, so that a Kiln without it shares the others
    Fetcher fetcher;
    uint32_t generation; // of the last task
    Observer observer;
    RecentJobs recent_jobs;
    bool has_misguessed; // DXC needed a value that was withheld from a job of the recent source
    // The result file of the farm that was read last, and its entries.
    Arena farmed;
    const char *farm_result;
    Map farm_entries;
} Producer;

// The setup must outlast the producer.
void producer_start(Producer *producer, const WorkerSetup *setup);
void producer_end(Producer *producer);

// Fills in all of the outcome but the time and the observations of the outputs.
JobOutput produce(Producer *producer, Arena *arena, const Task *task, Outcome *outcome);
