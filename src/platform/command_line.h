// How programs on Windows read a command line or a response file. Backslashes count only before a quote, where two
// stand for one, and within quotes two quotes stand for one.
#pragma once

#include <stddef.h>

// Writes the words to `line`, which may be where `text` is, each with a NUL after it. Returns their size.
size_t split_windows_words(const char *text, char *line);
