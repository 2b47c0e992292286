// Tells whether a file that a command is about to write is one that it reads or writes under any other name.
#pragma once

#include "base/real_paths.h"

typedef struct FileUses {
    Arena *arena;
    RealPaths paths;
    Map uses; // by the file's identity
} FileUses;

FileUses file_uses_empty(Arena *arena);
void file_uses_read(FileUses *uses, const char *path);
// Returns NULL, or a message. Every read must have been noted first. A device or a pipe may have any number of uses.
const char *file_uses_write(FileUses *uses, const char *path);
