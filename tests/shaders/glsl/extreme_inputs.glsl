#version 450
// GLSL's own definitions hold where HLSL's expansions of the same functions give something else.
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Inputs { float one, huge, infinity, divisor; int exponent; } inputs;
layout(binding = 1) buffer Floats { float values[]; } floats;
layout(binding = 2) buffer Words { uint values[]; } words;
//! buffer inputs 1.0 1e30 inf 41.0 128
//! buffer floats 0*10
//! buffer words 0*4

void main() {
    float one = inputs.one, whole;
    floats.values[0] = mix(1e9, 2.5, one);
    floats.values[1] = mix(2.5, inputs.huge, one - 1);
    floats.values[2] = ldexp(0.5 * one, inputs.exponent);
    floats.values[3] = ldexp(one - 1, inputs.exponent);
    floats.values[4] = ldexp(inputs.huge, 2 - inputs.exponent) * 1e8;
    floats.values[5] = mod(inputs.divisor, 41.0);
    floats.values[6] = asinh(-inputs.huge);
    floats.values[7] = acosh(inputs.huge);
    floats.values[8] = modf(inputs.infinity, whole);
    floats.values[9] = asinh(one) + acosh(2 * one);
    words.values[0] = floatBitsToUint(modf(-2 * one, whole));

    // A shift that is too long has no certain value, but it spoils nothing that does not depend on that.
    int far = 40;
    bool is_near = far < 32, is_set = (inputs.exponent >> far) != 0;
    words.values[1] = is_near && is_set ? 1 : 2;
    uvec2 pair = uvec2(inputs.exponent, 3);
    bool is_three = pair[far] == 3;
    words.values[2] = is_near && is_three ? 1 : 2;
}

//! expect floats 2.5 2.5 1.7014118e38 0.0 1.1754944 _|0.0 _|-69.770700 _|69.770700 _|0.0 2.1983315
//! expect words _|0x80000000 2 2
