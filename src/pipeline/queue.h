// Which worker does which job next.
//
// The jobs of one source form a run and go to one worker, which has its tokens and its equal permutations at hand.
// Runs are sorted into lanes by the set-up that they need: glslang takes as long to build the tables for one #version
// as to compile a hundred small shaders. A worker keeps to its lane while there is work in it, then takes over half of
// what another has left.
#pragma once

#include "base/array.h"

#include <stdbool.h>

enum { LANE_WITHOUT_SETUP = 0 };

typedef struct Run {
    const uint32_t *jobs;
    uint32_t count;
} Run;

typedef struct Lane {
    uint64_t setup;
    ARRAY(Run) runs;
    uint32_t next_run;
    uint32_t waiting_count; // jobs not yet handed out
    uint32_t timed_count;   // compiled jobs, without each worker's first
    uint64_t nanoseconds;   // of those
    uint64_t workers;       // a bit for each that is set up for the lane
} Lane;

typedef struct Seat {
    Lane *lane;
    Run run; // what is left of it
} Seat;

// Set the first three and zero the rest.
typedef struct Queue {
    Arena *arena;
    Seat *seats; // one for each worker
    uint32_t seat_count;
    ARRAY(Lane *) lanes;
    uint32_t waiting_count;
    uint64_t absent; // a bit for each worker that may not work for now
} Queue;

typedef struct Turn {
    uint32_t job;
    Lane *timed_lane; // NULL if the job's time includes the set-up
} Turn;

void queue_add(Queue *queue, uint64_t setup, Run run);
// Returns false if there is nothing that this worker should take now.
bool queue_take(Queue *queue, uint32_t worker, Turn *turn);
// What an absent worker has left goes to the others.
void queue_set_absent(Queue *queue, uint32_t worker, bool is_absent);
void queue_note_time(Turn turn, uint64_t nanoseconds);
// Drops what is waiting, and remembers which workers are set up for what.
void queue_clear(Queue *queue);
