#version 450
#include "../common/color.inc"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) uniform readonly image2D scene;
layout(binding = 1, rgba8) uniform writeonly image2D screen;
layout(push_constant) uniform Settings { float exposure; } settings;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec3 color = imageLoad(scene, pixel).rgb * settings.exposure;
    imageStore(screen, pixel, vec4(color / (1.0 + luminance(color)), 1.0));
}
