// What a game asks for: a job, by the names that its bundle has for it, and that job's module in return.
#pragma once

#include "watch/dirty_set.h"

#include <jansson.h>

#define NO_JOB UINT32_MAX

typedef struct JobIndex {
    DirtySet *dirty;
    Map by_source; // filled on first use
} JobIndex;

static inline JobIndex job_index_create(DirtySet *dirty) {
    return (JobIndex){.dirty = dirty};
}

// An option that the want leaves out has its default. NO_JOB if the plan has none such.
uint32_t find_wanted_job(JobIndex *index, Arena *scratch, const json_t *want);
// A bundle of the job's last good output; `data` is NULL if there is none.
Bytes pack_job(DirtySet *dirty, Arena *scratch, uint32_t job);
