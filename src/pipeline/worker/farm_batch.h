// What travels to another machine and back. A batch is a sealed file of whole tasks, so running it takes Kiln and the
// files that it declares, and no manifest, state or cache. Its result is a sealed file of cache entries by their keys.
#pragma once

#include "base/map.h"
#include "pipeline/worker/task.h"

// Add each task with task_send, and seal it.
Buffer farm_batch_start(Arena *arena, Hash identity);

// Compiles the batch in this process, from the working folder, and writes only `result`. Returns NULL, or a message.
const char *farm_batch_run(Arena *arena, const char *batch, const char *result);
