#version 450

layout(push_constant) uniform Camera { mat4 clip_to_world; } camera;
layout(location = 0) out vec3 direction;

// One triangle that covers the screen.
void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    gl_Position = vec4(corner, 1.0, 1.0);
    direction = (camera.clip_to_world * gl_Position).xyz;
}
