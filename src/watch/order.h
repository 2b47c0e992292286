// Which of the due jobs a watcher runs first: what a game wants, and then what the newest save has reached.
#pragma once

#include "pipeline/pool.h"
#include "watch/board.h"

// Set `arena` and zero the rest.
typedef struct JobOrder {
    Arena *arena;
    ARRAY(uint64_t) ranks; // each a tier and then a job's number
    Words queued;          // what the pool's runs point into
} JobOrder;

// Gives the pool the jobs of the first tier, in place of those that wait there.
void queue_first_tier(JobOrder *order, Board *board, Pool *pool);
