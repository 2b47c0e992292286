// A unit test is a program whose main calls its cases; the first failed check ends it.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                               \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                                    \
            abort();                                                                                                   \
        }                                                                                                              \
    } while (0)

#define CHECK_TEXT(actual, expected) check_text(actual, expected, __FILE__, __LINE__)

static inline void check_text(const char *actual, const char *expected, const char *file, int line) {
    if (!actual || strcmp(actual, expected) != 0) {
        fprintf(stderr, "%s:%d: expected\n%s\nbut got\n%s\n", file, line, expected, actual ? actual : "(null)");
        abort();
    }
}
