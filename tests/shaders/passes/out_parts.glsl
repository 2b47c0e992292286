#version 450
// An instruction that writes through a pointer to a local, and GLSL's remainders of constants.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Numbers { float numbers[]; }; //! buffer Numbers -2.25 12.0 0*5

void main() {
    float whole, dividend = -7.5, divisor = 2.0;
    int exponent;
    numbers[2] = modf(numbers[0], whole);
    numbers[3] = whole;
    numbers[4] = frexp(numbers[1], exponent) + exponent;
    numbers[5] = mod(dividend, divisor);
    numbers[6] = mod(-dividend, -divisor);
}

//! expect Numbers -2.25 12.0 -0.25 -2.0 4.75 0.5 -0.5
