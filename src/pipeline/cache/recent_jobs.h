// The recent jobs of one source, found by their keys or by the values of the macros that they consulted.
#pragma once

#include "base/map.h"
#include "base/record.h"

typedef struct RecentJob {
    Hash key;
    Bytes entry; // `data` is NULL if the job was deferred
} RecentJob;

// Zero is empty. It must not move once used.
typedef struct RecentJobs {
    Arena arena;
    const char *source;
    Map masks;  // for jobs that differ only in their macros' values: each set of macros that one consulted
    Map recent; // a key, or a hash of consulted macros, to a Recent
} RecentJobs;

// What tells one permutation of a source from another.
typedef struct Variant {
    Arena *scratch;
    Hash setup; // of all that decides the job but its macros and its files
    Strings defines;
} Variant;

// The jobs of one source come in a row, and nothing is shared between sources. Returns whether the
// recent jobs were dropped.
bool recent_jobs_set_source(RecentJobs *recent_jobs, const char *source);

// Covers the setup, the macros' names, and the values of those that are `consulted`. NULL is all of them.
Hash variant_hash(Variant variant, const bool *consulted);

// These two return NULL if there is none.
const RecentJob *recent_jobs_find_key(const RecentJobs *recent_jobs, Hash key);
// A job that consulted no macro in which this one differs.
const RecentJob *recent_jobs_find_equal(RecentJobs *recent_jobs, Variant variant);

const RecentJob *recent_jobs_add(RecentJobs *recent_jobs, Hash key, Bytes entry);
// `consulted` has an item for each define.
void recent_jobs_note_equal(RecentJobs *recent_jobs, Variant variant, const bool *consulted, const RecentJob *recent);
