#pragma once

#include "base/text.h"

// As strtod in the C locale, whatever the locale of the program that links Kiln.
double number_from_text(const char *text, const char **end);
// As "%.*g", and as "%e", in the C locale.
const char *number_to_text(Arena *arena, int digits, double number);
const char *number_to_scientific_text(Arena *arena, double number);
