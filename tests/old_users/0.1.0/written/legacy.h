// Written by Kiln. Edit the shader, not this.
#ifndef KILN_SHADER_legacy_H
#define KILN_SHADER_legacy_H

#include <stddef.h>
#include <stdint.h>

#ifndef KILN_ASSERT_LAYOUT
#if defined(__cplusplus)
#define KILN_ASSERT_LAYOUT(condition) static_assert(condition, #condition)
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define KILN_ASSERT_LAYOUT(condition) _Static_assert(condition, #condition)
#else
#define KILN_ASSERT_LAYOUT(condition) extern char kiln_layout_holds[(condition) ? 1 : -1]
#endif
#endif

typedef enum legacy_VALUE {
    legacy_VALUE_0,
    legacy_VALUE_1,
    legacy_VALUE_2
} legacy_VALUE;
static inline const char *legacy_VALUE_text(legacy_VALUE value) {
    static const char *const texts[] = {"0", "1", "2"};
    return texts[value];
}

typedef enum legacy_WIDE {
    legacy_WIDE_1
} legacy_WIDE;
static inline const char *legacy_WIDE_text(legacy_WIDE value) {
    static const char *const texts[] = {"1"};
    return texts[value];
}

enum { legacy_WORKGROUP_X = 64, legacy_WORKGROUP_Y = 1, legacy_WORKGROUP_Z = 1 };

typedef uint32_t legacy_cleared_element;
KILN_ASSERT_LAYOUT(sizeof(legacy_cleared_element) == 4);
enum { legacy_cleared_ELEMENTS_OFFSET = 0 };

enum { legacy_cleared_SET = 0, legacy_cleared_BINDING = 1 };

#endif
