// Errors, and the caller's allocator, whose failure is one.
#include "internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void append(KilnError *error, const char *format, va_list arguments) {
    size_t length = strlen(error->message), room = sizeof error->message - length;
    if ((size_t)vsnprintf(error->message + length, room, format, arguments) >= room)
        memcpy(error->message + sizeof error->message - sizeof "...", "...", sizeof "...");
}

bool kiln_fail(KilnError *error, KilnErrorCode code, const char *format, ...) {
    if (!error)
        return false;
    error->code = code;
    error->message[0] = 0;
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    return false;
}

void kiln_add_to_message(KilnError *error, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
}

void *kiln_allocate(const KilnAllocator *allocator, uint64_t size, KilnError *error) {
    void *memory = NULL;
    size += !size;
    if (size <= SIZE_MAX / 2)
        memory = allocator->allocate ? allocator->allocate(allocator->user, (size_t)size) : malloc((size_t)size);
    if (!memory)
        kiln_fail(error, KILN_ERROR_MEMORY, "cannot allocate %llu bytes", (unsigned long long)size);
    return memory;
}

void kiln_release(const KilnAllocator *allocator, const void *memory) {
    if (!allocator->allocate)
        free((void *)memory);
    else if (memory && allocator->release)
        allocator->release(allocator->user, (void *)memory);
}
