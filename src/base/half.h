// IEEE 754's 16-bit floats, which C17 has no type for.
#pragma once

#include <stdint.h>

// Rounds to the nearest, ties to even.
uint16_t half_from_double(double value);
double half_to_double(uint16_t bits);
