#version 450
// Adds the sky, and maps the light to the screen. The scene has twice the screen's size, which smooths its edges.
#include "palette.inc"

layout(binding = 0) uniform sampler2D light;
layout(binding = 1) uniform Grade { float exposure; } grade;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    vec4 scene = texture(light, uv);
    vec3 sky = mix(vec3(SKY_COLOR), vec3(HORIZON_COLOR), smoothstep(-0.2, 0.3, uv.y));
    vec3 color = mix(scene.rgb, sky, scene.a) * grade.exposure;
#if VIGNETTE
    color *= 1.0 - 1.5 * dot(uv - 0.5, uv - 0.5);
#endif
    pixel = vec4(1.0 - exp(-color), 1.0);
}
