#version 450
layout(vertices = 3) out;
layout(location = 0) in vec3 normal[];
layout(location = 0) out vec3 passed[];
layout(location = 1) patch out Whole { vec2 size[2]; } whole;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_out[gl_InvocationID].gl_PointSize = gl_in[0].gl_PointSize;
    passed[gl_InvocationID] = normal[gl_InvocationID];
    whole.size[1] = normal[1].xy;
    gl_TessLevelOuter[0] = normal[0].x;
}
