#version 450
// Paints the texture: a glaze that runs over clay. Alpha is gloss.
#include "palette.inc"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D pattern;
layout(binding = 1) uniform Flow { float time; float ripple; } flow;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 angle = TURN * (vec2(texel) + 0.5) / vec2(imageSize(pattern));
    float wave = sin(2.0 * angle.y + flow.ripple * sin(2.0 * angle.x + flow.time) + angle.x);
    float glaze = smoothstep(-0.1, 0.1, wave);
    imageStore(pattern, texel, vec4(mix(vec3(CLAY_COLOR), vec3(GLAZE_COLOR), glaze), glaze));
}
