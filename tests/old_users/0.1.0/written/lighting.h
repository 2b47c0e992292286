// Written by Kiln. Edit the shader, not this.
#ifndef KILN_SHADER_lighting_H
#define KILN_SHADER_lighting_H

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

typedef enum lighting_SHADOWS {
    lighting_SHADOWS_0,
    lighting_SHADOWS_1,
    lighting_SHADOWS_2
} lighting_SHADOWS;
static inline const char *lighting_SHADOWS_text(lighting_SHADOWS value) {
    static const char *const texts[] = {"0", "1", "2"};
    return texts[value];
}

typedef enum lighting_FOG {
    lighting_FOG_0,
    lighting_FOG_1
} lighting_FOG;
static inline const char *lighting_FOG_text(lighting_FOG value) {
    static const char *const texts[] = {"0", "1"};
    return texts[value];
}

typedef struct lighting_Frame_Light {
    float direction[3];
    float strength;
} lighting_Frame_Light;
KILN_ASSERT_LAYOUT(offsetof(lighting_Frame_Light, direction) == 0);
KILN_ASSERT_LAYOUT(offsetof(lighting_Frame_Light, strength) == 12);
KILN_ASSERT_LAYOUT(sizeof(lighting_Frame_Light) == 16);
typedef struct lighting_Frame {
    float eye[3];
    uint8_t _padding12[4];
    float view[4][4]; // 4 rows, 4 columns, row by row
    lighting_Frame_Light lights[4];
    float density;
} lighting_Frame;
KILN_ASSERT_LAYOUT(offsetof(lighting_Frame, eye) == 0);
KILN_ASSERT_LAYOUT(offsetof(lighting_Frame, view) == 16);
KILN_ASSERT_LAYOUT(offsetof(lighting_Frame, lights) == 80);
KILN_ASSERT_LAYOUT(offsetof(lighting_Frame, density) == 144);
KILN_ASSERT_LAYOUT(sizeof(lighting_Frame) == 148);

enum { lighting_Frame_SET = 0, lighting_Frame_BINDING = 0 };

enum { lighting_Frame_SPACE = 0, lighting_Frame_REGISTER = 0 };

enum { lighting_albedo_SET = 0, lighting_albedo_BINDING = 100 };

enum { lighting_albedo_SPACE = 0, lighting_albedo_REGISTER = 0 };

enum { lighting_position_LOCATION = 0 };

enum { lighting_smooth_SET = 0, lighting_smooth_BINDING = 200 };

enum { lighting_smooth_SPACE = 0, lighting_smooth_REGISTER = 0 };

enum { lighting_uv_LOCATION = 1 };

#endif
