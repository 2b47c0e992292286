#version 450
#extension GL_EXT_spirv_intrinsics : require
// Instructions that GLSL's own functions do not give.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Floats { float floats[7]; };            //! buffer Floats 1.5 1e5 -1e5 -1e-6 65504.0 -7.0 -7.0
layout(binding = 1) buffer Numbers { int numbers[6]; };            //! buffer Numbers 5 5 5 -7 -7 7
layout(binding = 2) buffer Doubles { double values[2]; uvec4 words; }; //! buffer Doubles 0x7ff8000000000000l 0xfff0000000000000l 0*4

spirv_instruction(id = 116) float quantize(float x);
spirv_instruction(id = 138) int signed_remainder(int x, int y);
spirv_instruction(id = 139) int signed_modulo(int x, int y);
spirv_instruction(id = 140) float remainder(float x, float y);
spirv_instruction(id = 232) int increment(spirv_by_reference int x, int scope, int semantics);
spirv_instruction(id = 233) int decrement(spirv_by_reference int x, int scope, int semantics);
spirv_instruction(id = 235) int subtract(spirv_by_reference int x, int scope, int semantics, int value);

void main() {
    for (int i = 0; i < 5; i++)
        floats[i] = quantize(floats[i]);
    floats[5] = remainder(floats[5], 4);
    floats[6] = mod(floats[6], 4);
    increment(numbers[0], 1, 0);
    decrement(numbers[1], 1, 0);
    subtract(numbers[2], 1, 0, 3);
    numbers[3] = signed_remainder(numbers[3], 4);
    numbers[4] = signed_modulo(numbers[4], 4);
    numbers[5] = signed_modulo(numbers[5], -4);
    words.xy = uvec2(isnan(dvec2(values[0], values[1]))) + 2 * uvec2(isinf(dvec2(values[0], values[1])));
    words.zw = unpackDouble2x32(packDouble2x32(uvec2(words.x, 0x3ff00000)) * 2);
}

//! expect Floats 1.5 inf -inf _|0x80000000 65504.0 -3.0 1.0
//! expect Numbers 6 4 2 -3 1 -1
//! expect Doubles _l _l 1 2 1 0x40000000
