#include "base/numbers.h"

#include <locale.h>
#include <stdlib.h>

double number_from_text(const char *text, const char **end) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), outer = uselocale(plain);
    char *after;
    double number = strtod(text, &after);
    uselocale(outer);
    freelocale(plain);
    *end = after;
    return number;
}
