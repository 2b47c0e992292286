#version 450

layout(binding = 0) uniform Sky {
    vec3 horizon;
    vec3 zenith;
    vec3 toward_sun;
} sky;

layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 color;

void main() {
    vec3 ray = normalize(direction);
    color = vec4(mix(sky.horizon, sky.zenith, max(ray.y, 0.0)), 1.0);
#if SUN
    color.rgb += 20.0 * smoothstep(0.9995, 0.9999, dot(ray, sky.toward_sun));
#endif
}
