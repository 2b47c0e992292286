// Sources from the disk.
#pragma once

#include "base/stamp.h"
#include "preprocess/source_cache.h"

// Refuses a pipe.
SourceReader disk_reader(void);
// For a compile with no project, whose source may be /dev/stdin.
SourceReader disk_and_pipe_reader(void);
// As disk_reader reads. The stamp counts unless the reading has failed.
ReadStatus read_stamped_source(Arena *arena, const char *path, Bytes *content, Stamp *stamp);

// Reads a manifest or its like as sources are read, into UTF-8 with no byte-order mark. Returns NULL, or a message.
const char *read_text_file(Arena *arena, const char *path, Bytes *text);
const char *read_text_through(Arena *arena, SourceReader reader, const char *path, Bytes *text);
