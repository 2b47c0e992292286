// Written by Kiln. Edit the shader, not this.
#ifndef KILN_SHADER_post_H
#define KILN_SHADER_post_H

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

enum { post_WHITE_CONSTANT_ID = 3 };

enum { post_WORKGROUP_X = 8, post_WORKGROUP_Y = 4, post_WORKGROUP_Z = 1 };

typedef struct post_pixels {
    uint32_t count;
} post_pixels;
KILN_ASSERT_LAYOUT(offsetof(post_pixels, count) == 0);
KILN_ASSERT_LAYOUT(sizeof(post_pixels) == 4);
typedef float post_pixels_element[4];
KILN_ASSERT_LAYOUT(sizeof(post_pixels_element) == 16);
enum { post_pixels_ELEMENTS_OFFSET = 16 };

enum { post_pixels_BUFFER = 0 };

enum { post_pixels_STORAGE_BUFFER = 0 };

enum { post_pixels_SET = 1, post_pixels_BINDING = 2 };

typedef struct post_push {
    float exposure;
} post_push;
KILN_ASSERT_LAYOUT(offsetof(post_push, exposure) == 0);
KILN_ASSERT_LAYOUT(sizeof(post_push) == 4);

enum { post_push_BUFFER = 1 };

enum { post_push_UNIFORM = 0 };

#endif
