#version 450
#include "../common/color.inc"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const float THRESHOLD = 1.0;
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1, rgba16f) uniform writeonly image2D bright;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec3 color = textureLod(scene, (vec2(pixel) + 0.5) / vec2(imageSize(bright)), 0.0).rgb;
    imageStore(bright, pixel, vec4(color * step(THRESHOLD, luminance(color)), 1.0));
}
