// Sources from the disk.
#pragma once

#include "preprocess/source_cache.h"

SourceReader disk_reader(void);

// Reads a manifest or its like as sources are read, into UTF-8 with no byte-order mark. Returns NULL, or a message.
const char *read_text_file(Arena *arena, const char *path, Bytes *text);
const char *read_text_through(Arena *arena, SourceReader reader, const char *path, Bytes *text);
