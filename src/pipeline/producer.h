// Gets a task's results with the least work. In turn it tries:
//
//   1. a recent job that differs only in macros that the preprocessor never consulted;
//   2. a recent job, or an entry in the cache, with the same tokens;
//   3. the compiler, which itself validates and optimises equal modules once.
//
// What it finds counts only if every file that the compiler really read for it is still the same.
#pragma once

#include "compile/compile.h"
#include "pipeline/task.h"

// One for each worker. It must not move once started.
typedef struct Producer {
    Session session;
    const char *cache_folder; // may be NULL
    Hash identity;            // of this Kiln
    uint32_t reading;         // of the last task
    Arena lasting;
    Map observed; // a path to its Observation, as of the session's reading of it
    Arena recent; // about the source at hand:
    const char *source;
    Map families; // jobs that differ only in their macros' values, to the Masks of what they consulted
    Map entries;  // a key to the Bytes of an entry, as the cache stores it
} Producer;

void producer_start(Producer *producer, const char *cache_folder);
void producer_end(Producer *producer);

// Fills in all of the outcome but the time and the observations of the outputs.
Product produce(Producer *producer, Arena *arena, const Task *task, Outcome *outcome);
