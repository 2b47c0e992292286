#pragma once

#include <stdint.h>

// Runs `work` on this thread and on others, `most` in all and no more than there are cores, and waits for them. Fewer
// may start, so each must take shares of the work until none is left.
void run_on_threads(uint32_t most, void (*work)(void *context), void *context);
