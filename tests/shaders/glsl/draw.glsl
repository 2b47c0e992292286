#version 450
// A value passes through every stage of a draw, and each adds a digit.
//! vertex
//! hull
//! domain
//! geometry
//! fragment
//! dxil: flags --tessellation-partner=draw.partner --language=glsl
//! draw 3 patches 3
//! attribute 0 rg32f -1.0 -1.0, 3.0 -1.0, -1.0 3.0
//! target color r32f 2x1
//! target depth d32f 2x1
//! expect color 12345.0 0.0
//! expect depth 0.25 0.0

#if defined(STAGE_VERTEX)
layout(location = 0) in vec2 position;
layout(location = 0) out vec3 next;
void main() { next = vec3(position, 10000); }
#elif defined(STAGE_HULL)
layout(vertices = 3) out;
layout(location = 0) in vec3 previous[];
layout(location = 0) out vec3 next[];
void main() {
    next[gl_InvocationID] = previous[gl_InvocationID] + vec3(0, 0, 2000);
    gl_TessLevelInner[0] = gl_TessLevelOuter[gl_InvocationID] = 1;
}
#elif defined(STAGE_DOMAIN)
layout(triangles) in;
layout(location = 0) in vec3 previous[];
layout(location = 0) out vec3 next;
void main() { next = mat3(previous[0], previous[1], previous[2]) * gl_TessCoord + vec3(0, 0, 300); }
#elif defined(STAGE_GEOMETRY)
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec3 previous[];
layout(location = 0) out float next;
void main() {
    for (int i = 0; i < 3; i++) {
        gl_Position = vec4(previous[i].xy, 0.25, 1);
        next = previous[i].z + 40;
        EmitVertex();
    }
}
#else
layout(location = 0) in float previous;
layout(location = 0) out float color;
void main() {
    if (gl_FragCoord.x > 1)
        discard;
    color = previous + 5;
}
#endif
