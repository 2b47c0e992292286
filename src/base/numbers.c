#include "base/numbers.h"

#include "platform/system.h"

#include <math.h>

// Up to 15 digits and their power of ten are both exact, so one division rounds as strtod does.
static bool read_short_decimal(const char *text, const char **end, double *number) {
    enum { MOST_DIGITS = 15 };
    double digits = 0, scale = 1;
    int count = 0;
    for (bool is_fraction = false; count <= MOST_DIGITS; text++) {
        if (*text >= '0' && *text <= '9') {
            digits = digits * 10 + (*text - '0');
            scale *= is_fraction ? 10 : 1;
            count++;
        } else if (*text == '.' && !is_fraction) {
            is_fraction = true;
        } else {
            break;
        }
    }
    *end = text;
    *number = digits / scale;
    return count && count <= MOST_DIGITS && (*text | 0x20) != 'e' && (*text | 0x20) != 'x';
}

double number_from_text(const char *text, const char **end) {
    double number;
    return read_short_decimal(text, end, &number) ? number : platform_read_number(text, end);
}

// The locale's decimal separator may have several bytes.
static const char *with_point(Arena *arena, const char *text, double number) {
    int whole = (int)strspn(text, "-0123456789");
    size_t separator = isfinite(number) ? strcspn(text + whole, "0123456789e") : 0;
    return separator ? text_format(arena, "%.*s.%s", whole, text, text + whole + separator) : text;
}

const char *number_to_text(Arena *arena, int digits, double number) {
    return with_point(arena, text_format(arena, "%.*g", digits, number), number);
}

const char *number_to_scientific_text(Arena *arena, double number) {
    return with_point(arena, text_format(arena, "%e", number), number);
}
