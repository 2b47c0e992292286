// Turns a shader's names into identifiers of both C and C++.
#pragma once

#include "base/map.h"

// Letters and digits, with single underscores between. It may be empty, or start with a digit.
const char *c_word(Arena *arena, const char *name);
// A whole identifier. `fallback` goes in front if the name gives none, or one that starts with a digit.
const char *c_identifier(Arena *arena, const char *name, const char *fallback);
// A keyword, or a name that the standard headers or common platforms define.
bool is_reserved_in_c(const char *identifier);
// Returns the identifier, with a number appended if `taken` has it, and adds the result to `taken`.
const char *claim_identifier(Map *taken, const char *identifier);
