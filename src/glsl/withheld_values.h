// Lets glslang itself confirm that a job does not depend on the values of some macros.
//
// Each such macro is defined as a call of another with too many arguments. Any preprocessor must refuse to expand that,
// and to define the macro again, so a compile that never complains of either is the compile for every value.
#pragma once

#include "base/strings.h"

// Whether glslang accepts the #define without a message, in any version and profile, and whatever follows it.
bool is_plain_define(const char *define);

// `defines`, with the value of each that is not `needed` withheld. Those must be plain. Empty if all are needed.
Strings withhold_values(Arena *arena, Strings defines, const bool *needed);

// Whether glslang's messages show that it needed a withheld value.
bool misses_withheld_value(Arena *arena, const char *messages, Strings defines, const bool *needed);
