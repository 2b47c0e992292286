// Records on their way between Kiln's processes. A message is a record behind its length.
#pragma once

#include "base/record.h"

#include <uv.h>

// What is put into the stream between these two is one message.
size_t message_begin(Buffer *stream);
void message_end(Buffer *stream, size_t start);

// Takes one whole message off the front of `stream`, or returns false. The reader points into the stream.
bool message_take(Bytes *stream, RecordReader *message);
// Keeps only `rest`, which is the unread end of the buffer.
void stream_keep(Buffer *stream, Bytes rest);

// These two block, and fail when the other side has gone.
bool message_send(uv_file file, const Buffer *record);
RecordReader message_receive(Arena *arena, uv_file file);
