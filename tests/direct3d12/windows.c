// The functions of Kiln's base and platform layer that the runner needs and that are not written for Windows yet.
#include "base/files.h"
#include "platform/out_of_memory.h"
#include "platform/platform.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

void *platform_allocate_huge(size_t size) {
    return malloc(size);
}

void platform_out_of_memory(void) {
    abort();
}

const char *uv_strerror(int error) {
    return strerror(-error);
}

int file_read(Arena *arena, const char *path, size_t limit, Bytes *content) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return -errno;
    Buffer buffer = {.arena = arena};
    char piece[4096];
    for (size_t size = 0; (size = fread(piece, 1, sizeof piece, file));)
        buffer_append(&buffer, piece, size);
    int error = ferror(file) ? -EIO : buffer.size > limit ? -EFBIG : 0;
    fclose(file);
    *content = buffer_bytes(&buffer);
    return error;
}
