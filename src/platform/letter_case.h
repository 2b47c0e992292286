// Only Windows has this.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// By the rules for file names. Returns false if the text is ASCII, or no path.
bool platform_lower_case(const char *text, char *lower, size_t room);
