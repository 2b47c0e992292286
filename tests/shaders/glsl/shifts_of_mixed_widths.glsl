#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// In GLSL, the distance of a shift need not be as wide as what is shifted.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Wide { int64_t wide[4]; };   //! buffer Wide 3l -256l -1l 4l
layout(binding = 1) buffer Narrow { int narrow[3]; };   //! buffer Narrow 33 4 -64

void main() {
    wide[0] <<= narrow[0];
    wide[1] >>= narrow[1];
    wide[2] = int64_t(uint64_t(wide[2]) >> narrow[0]);
    narrow[1] <<= wide[3];
    narrow[2] >>= wide[3];
}

//! expect Wide 0x600000000l -16l 0x7fffffffl 4l
//! expect Narrow 33 64 -4
