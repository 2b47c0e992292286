// What happens when the system has no memory left.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Leaves the innermost platform_catch_out_of_memory of this thread. With none, it ends the process with a message.
__attribute__((noreturn)) void platform_out_of_memory(void);

// Does the work. Returns false if Kiln or a library ran out of memory in it: the work is then left unfinished, and
// whatever it was changing must be thrown away.
bool platform_catch_out_of_memory(void (*work)(void *), void *context);

#ifdef __cplusplus
}
#endif
