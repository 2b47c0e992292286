// The state of one execution: the test's resources, and threads that run in waves.
#pragma once

#include "execution.h"
#include "program.h"

// The bytes of a buffer, image or target.
typedef struct Storage {
    const Data *data;
    uint8_t *bytes;
    size_t size;
} Storage;

typedef struct Machine {
    Arena *arena;
    Arena scratch; // for threads; reset after each group or primitive
    const TestFile *test;
    ARRAY(const Program *) programs; // in the pipeline's order
    uint32_t wave_size;
    ARRAY(Storage *) storages;
    ARRAY(const struct View *) views; // a handle is an index
    Map view_indices;
    uint64_t steps;
    Execution execution;
} Machine;

// What the threads of a compute, task or mesh shader's group share.
typedef struct Group {
    uint32_t id[3], size[3];
    Memory memory;
    Memory payload; // from the task shader
    struct Meshlet *meshlet;
} Group;

typedef struct Thread {
    const Program *program;
    Scalar *registers;
    Memory memory;
    Memory lent[RESERVED_VARIABLES];
    uint32_t lane;
    bool is_helper, has_ended;
    const Block *block; // where it waits; NULL once it has returned
    uint32_t rank;
    Group *group;
    uint32_t index_in_group, wave_index;
    struct Invocation *invocation; // of a graphics stage
    struct RayState *rays;
} Thread;

typedef ARRAY(Thread *) Threads;

// Threads in one function. Those that wait at the same block run it together, an instruction at a time.
typedef struct Wave {
    Machine *machine;
    uint32_t size;
    Threads threads, active; // by lane
    const Block *block;
    const Instruction *next; // NULL between blocks
    const Instruction *call; // which the function returns to; NULL in an entry point
} Wave;

// machine.c. After either of the first two, nothing more runs.
PRINTF_LIKE(2) void machine_fail(Machine *machine, const char *format, ...);
PRINTF_LIKE(2) void machine_lacks(Machine *machine, const char *format, ...);
bool machine_has_stopped(const Machine *machine);
Storage *machine_storage(Machine *machine, const Data *data);
Thread *thread_create(Machine *machine, const Program *program);

// interpreter.c. Splits the threads into waves in their order, and runs them all to the function's end.
void run_threads(Machine *machine, Threads threads, LLVMValueRef function, uint32_t wave_size);
void run_thread(Machine *machine, Thread *thread, LLVMValueRef function);

// groups.c. Runs one group of a compute, task or mesh shader.
void run_group(Machine *machine, const Program *program, Group *group);
void run_compute(Machine *machine);
// Steps to the next position in a grid, x first, and returns false after the last.
bool next_in_grid(uint32_t position[3], const uint32_t size[3]);
