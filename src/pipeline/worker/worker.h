// A worker process: it takes tasks, publishes their outputs, and answers each with an outcome, in order.
#pragma once

#include "pipeline/worker/task.h"

enum { WORKER_CHANNEL = 3 }; // the descriptor that messages travel on

// Returns when the channel closes.
void worker_serve(void);

// Writes the product if the job succeeded, and notes in the outcome what was written or why it could not be.
void outcome_publish(Outcome *outcome, JobFiles files, JobOutput product);
