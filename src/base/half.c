#include "base/half.h"

#include <math.h>

enum { SIGN = 0x8000, INFINITE = 0x7C00, QUIET = 0x200, FRACTION_BITS = 10, LEAST_EXPONENT = -14 };

uint16_t half_from_double(double value) {
    int sign = signbit(value) ? SIGN : 0;
    double size = fabs(value);
    if (!(size < 65520))
        return (uint16_t)(sign | INFINITE | (isnan(value) ? QUIET : 0));
    int exponent = size < ldexp(1, LEAST_EXPONENT) ? LEAST_EXPONENT : ilogb(size);
    // The implied leading one carries into the exponent's field.
    int significand = (int)nearbyint(ldexp(size, FRACTION_BITS - exponent));
    return (uint16_t)(sign | (((exponent - LEAST_EXPONENT) << FRACTION_BITS) + significand));
}

double half_to_double(uint16_t bits) {
    int field = (bits & INFINITE) >> FRACTION_BITS, fraction = bits & ((1 << FRACTION_BITS) - 1);
    double size;
    if ((bits & INFINITE) == INFINITE)
        size = fraction ? NAN : INFINITY;
    else if (field)
        size = ldexp(fraction + (1 << FRACTION_BITS), field - 1 + LEAST_EXPONENT - FRACTION_BITS);
    else
        size = ldexp(fraction, LEAST_EXPONENT - FRACTION_BITS);
    return bits & SIGN ? -size : size;
}
