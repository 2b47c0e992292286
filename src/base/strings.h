// Lists of strings: splitting, joining, and the words of a command line.
#pragma once

#include "base/array.h"
#include "base/text.h"

// Drops the white space at both ends.
char *text_trim(Arena *arena, Bytes text);
// The trimmed parts between any of the separators, without the empty ones.
Strings text_split(Arena *arena, const char *text, const char *separators);
// Each line, empty ones too, without its LF or CRLF.
Strings text_lines(Arena *arena, const char *text);
// The first of those. The text then starts at the next.
const char *take_line(Arena *arena, const char **text);
// Decimal digits and nothing else.
bool text_to_number(const char *text, uint32_t *number);

const char *strings_join(Arena *arena, Strings strings, const char *separator);
void strings_append(Arena *arena, Strings *strings, Strings added);
// The position of `text`, or -1.
int strings_find(Strings strings, const char *text);
// Whether they differ, but only in letter case or in at most a third of the letters.
bool is_misspelling(const char *text, const char *word);
// The candidate that `text` may be a misspelling of, or NULL.
const char *strings_nearest(Strings candidates, const char *text);

// Splits at white space outside of quotes. A backslash escapes only a quote, so Windows paths survive. Returns false
// if a quote is left open.
bool split_words(Arena *arena, const char *text, Strings *words);
// A line that a POSIX shell, or on Windows a program, reads as exactly these words.
const char *shell_command(Arena *arena, Strings words);

// Returns whether the text is new to the list.
bool strings_add_once(Arena *arena, Strings *strings, const char *text);
