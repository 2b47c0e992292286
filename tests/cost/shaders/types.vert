#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) in mat3 basis;
layout(location = 3) in ivec2 pair;
layout(location = 3, component = 2) in int third;
struct Mixed { vec2 real; uint whole; };
layout(location = 0) out Block { mat2 turn; flat Mixed mixed; } block;
layout(location = 4, component = 1) out f16vec2 small;
layout(location = 5) flat out dvec3 large;
layout(location = 7) flat out int16_t narrow;
layout(location = 8) flat out uint64_t wide;
void main() {
    block.turn = mat2(basis);
    block.mixed = Mixed(pair, third);
    small = f16vec2(basis[2]);
    large = basis[1];
    narrow = int16_t(third);
    wide = pack64(uvec2(pair));
    gl_Position = basis[0].xyzz;
    gl_ClipDistance[1] = basis[0].x;
}
