#include "base/half.h"
#include "check.h"

#include <math.h>

enum { LARGEST_FINITE = 0x7BFF, SIGN = 0x8000 };

int main(void) {
    CHECK(half_to_double(0x3C00) == 1 && half_to_double(1) == 0x1p-24 && half_to_double(LARGEST_FINITE) == 65504);
    for (int bits = 0; bits < LARGEST_FINITE; bits++) {
        double value = half_to_double((uint16_t)bits), middle = (value + half_to_double((uint16_t)(bits + 1))) / 2;
        CHECK(half_from_double(value) == bits && half_from_double(-value) == (bits | SIGN));
        CHECK(half_from_double(middle) == bits + (bits & 1));
        CHECK(half_from_double(nextafter(middle, 0)) == bits && half_from_double(nextafter(middle, 1e9)) == bits + 1);
    }
    CHECK(half_from_double(65519.9) == LARGEST_FINITE && isinf(half_to_double(half_from_double(65520))));
    CHECK(isnan(half_to_double(half_from_double(NAN))));
    return 0;
}
