#version 460
// Each instance covers one pixel, and the clip distance cuts the second away.
//! vertex
//! fragment
//! draw 4 strip instances 3
//! target colour 3x1 9.0*12
#ifdef STAGE_VERTEX
struct Pair { float first; vec2 second; };
layout(location = 0) out Pair pair;
out float gl_ClipDistance[2];

void main() {
    gl_Position = vec4((gl_InstanceIndex + (gl_VertexIndex & 1)) / 1.5 - 1, (gl_VertexIndex & 2) - 1, 0, 1);
    gl_ClipDistance[0] = 3;
    gl_ClipDistance[1] = gl_InstanceIndex == 1 ? -1 : 1;
    pair = Pair(gl_InstanceIndex, vec2(5, 6));
}
#else
struct Pair { float first; vec2 second; };
layout(location = 0) in Pair pair;
layout(location = 0) out vec4 colour;

void main() { colour = vec4(pair.first, pair.second.y, gl_SamplePosition.x, interpolateAtOffset(pair.second.x, vec2(0.25))); }
#endif

//! expect colour 0.0 6.0 0.5 5.0  9.0*4  2.0 6.0 0.5 5.0
