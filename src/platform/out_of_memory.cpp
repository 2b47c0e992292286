// The shader libraries report a lack of memory with an exception, so Kiln's own code does the same, and one handler
// serves both. Unwinding passes through C's frames, and frees nothing that they hold.
#include "platform/out_of_memory.h"

#include <cstdio>
#include <cstdlib>
#include <new>

namespace {
// Where the innermost handler of this thread is told. A library between the two may swallow the exception.
thread_local bool *has_run_out;
} // namespace

void platform_out_of_memory(void) {
    if (!has_run_out) {
        std::fputs("kiln: out of memory\n", stderr);
        std::abort();
    }
    *has_run_out = true;
    throw std::bad_alloc();
}

bool platform_catch_out_of_memory(void (*work)(void *), void *context) {
    bool has_failed = false, *outer = has_run_out;
    has_run_out = &has_failed;
    try {
        work(context);
    } catch (const std::bad_alloc &) {
        has_failed = true;
    }
    has_run_out = outer;
    return !has_failed;
}
