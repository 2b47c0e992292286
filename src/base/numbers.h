#pragma once

// As strtod in the C locale, whatever the locale of the program that links Kiln.
double number_from_text(const char *text, const char **end);
