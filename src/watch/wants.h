// What a game asks for: a job, by the names that its bundle has for it, and that job's module in return.
#pragma once

#include "watch/board.h"

#include <jansson.h>

#define NO_JOB UINT32_MAX

// Set `board`, and zero the rest.
typedef struct JobIndex {
    Board *board;
    Map by_source; // filled on first use
} JobIndex;

// An option that the want leaves out has its default. NO_JOB if the plan has none such.
uint32_t find_wanted_job(JobIndex *index, Arena *scratch, const json_t *want);
// A bundle of the job's last good output; `data` is NULL if there is none.
Bytes pack_job(Board *board, Arena *scratch, uint32_t job);
