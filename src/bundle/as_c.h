// Bundles and modules as C, for a game that has its shaders in its program.
#pragma once

#include "project/job.h"

// Defines `name` and `name_size`.
Bytes bundle_as_c(Arena *arena, Bytes bundle, const char *name);

#define ARRAYS_FIRST_LINE "// Compiled shaders, written by Kiln. Edit their sources, not this.\n"

// The start of the file that `c_array` names.
void begin_c_arrays(Buffer *text, const char *path);
// The job's output, with the symbols and types that the manifest asks for. A NUL follows `output`.
void append_c_array(Buffer *text, const Job *job, Bytes output);
// In braces, with a semicolon. Words are little-endian, and the last is filled with zeros.
void append_c_initializer(Buffer *text, Bytes content, bool has_words);
