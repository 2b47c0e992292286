// Between UTF-8 and wider encodings. What is no character becomes U+FFFD.
#pragma once

#include "base/text.h"

// UTF-16 or UTF-32 in the machine's byte order, by `unit_size`. It need not be aligned. The result ends in a NUL.
Bytes text_from_units(Arena *arena, Bytes units, size_t unit_size);
// The result is of wchar_t, and ends in a NUL that `size` does not count.
Bytes units_from_text(Arena *arena, Bytes text);

const char *text_from_wide(Arena *arena, const wchar_t *wide);
const wchar_t *wide_from_text(Arena *arena, const char *text);
