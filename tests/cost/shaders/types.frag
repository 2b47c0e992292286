#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int COUNT = 2;
layout(location = 0) in Block { mat2 turn; flat uint whole; } block;
layout(location = 4, component = 1) in f16vec2 small;
layout(location = 5) flat in dvec3 large;
layout(location = 7) flat in int16_t narrow;
layout(location = 8) sample in float list[2];
layout(location = 10) flat in int64_t wide;
layout(binding = 0) uniform sampler2D maps[COUNT];
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 weight;
void main() {
    colour = vec4(block.turn) + block.whole + small.y + float(large.z) + narrow + gl_Layer + gl_ViewportIndex;
    weight = texture(maps[1], vec2(list[1], gl_ClipDistance[1] + gl_CullDistance[0]));
    gl_FragDepth = list[0] + float(wide >> 32);
}
