#include "base/threads.h"

#include "base/array.h"

#include <uv.h>

enum { MOST_THREADS = 64 };

void run_on_threads(uint32_t most, void (*work)(void *context), void *context) {
    uv_thread_t others[MOST_THREADS];
    uint32_t count = 0, wanted = most > 1 ? MIN(MIN(most, (uint32_t)MOST_THREADS), uv_available_parallelism()) : 1;
    while (count + 1 < wanted && uv_thread_create(&others[count], work, context) == 0)
        count++;
    work(context);
    while (count)
        uv_thread_join(&others[--count]);
}
