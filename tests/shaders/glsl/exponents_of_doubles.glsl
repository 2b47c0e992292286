#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Inputs { double values[]; } inputs; //! buffer inputs -24.0d 0.0d 1l 0.75d
layout(binding = 1) buffer Doubles { double values[]; } doubles;        //! buffer doubles 0.0d*6
layout(binding = 2) buffer Exponents { int values[]; } exponents;       //! buffer exponents 0*3

void main() {
    for (int i = 0; i < 3; i++)
        doubles.values[i] = frexp(inputs.values[i], exponents.values[i]);
    doubles.values[3] = ldexp(inputs.values[0], -3);
    doubles.values[4] = ldexp(inputs.values[3], 1024);
    doubles.values[5] = ldexp(inputs.values[2], 1074);
}

//! only dxil
//! expect doubles -0.75d 0.0d 0.5d -3.0d 0x7fe8000000000000l 1.0d
//! expect exponents 5 0 -1073
