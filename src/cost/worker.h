// The process that has the Vulkan driver, and the messages to and from it.
#pragma once

#include "cost/figures.h"
#include "pipeline/cache/cache.h"

#define COST_WORKER_COMMAND "cost-worker"

typedef struct CostQuestion {
    const char *gpu;          // as in CostOptions
    const char *cache_folder; // may be NULL
    const char *path;         // of the module; NULL asks only about the GPU
    Hash module;              // what the file must hold
    const char *entry;        // may be NULL
    KilnStage stage;
    bool wants_disassembly;
    bool is_in_background; // the worker gives way to all other processes
} CostQuestion;

typedef struct CostAnswer {
    const char *error; // NULL, or why the GPU cannot be used
    const char *device, *driver;
    Hash identity;      // of Kiln, the driver and the GPU
    Strings other_gpus; // the machine's that give statistics, if no module was asked about
    Cost cost;
    const char *disassembly; // may be NULL
    uint64_t driver_nanoseconds, cached_size;
} CostAnswer;

void put_cost_question(Buffer *record, const CostQuestion *question);
// All of it is copied into the arena. A `failure` stands for a worker that gave no answer.
CostAnswer take_cost_answer(Arena *arena, RecordReader *reader, const char *failure);

// The pipeline's state follows from the module and from Kiln's code, so the key covers it.
Hash cost_cache_key(Arena *arena, Hash identity, const CostQuestion *question);
// Returns false on a miss.
bool cost_from_slot(CacheSlot *slot, Cost *cost);

// Returns when the channel closes.
void cost_worker_serve(void);
