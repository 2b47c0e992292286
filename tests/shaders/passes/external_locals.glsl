#version 450
#extension GL_EXT_spirv_intrinsics : require
// GLSL's variables leave memory, and its floats get no algebra.
layout(local_size_x = 1) in;
//! only dxil
// This is SignedZeroInfNanPreserve.
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);
layout(binding = 0) buffer Floats { float floats[]; }; //! buffer Floats 2.75 inf -0.0 0*6
layout(binding = 1) buffer Numbers { int numbers[]; }; //! buffer Numbers 2 0*3

struct Pair {
    int first, second[2];
};

int calls = 10;
Pair last = Pair(1, int[](2, 3));

int next(inout Pair pair) {
    pair.second[1] += calls++;
    return pair.first++;
}

void main() {
    vec2 whole;
    ivec2 exponents;
    floats[3] = modf(floats[0], whole.y);
    floats[4] = whole.y;
    floats[5] = frexp(floats[0], exponents[numbers[0] - 1]);
    numbers[1] = exponents.y;
    floats[6] = floats[1] * 0.0;
    floats[7] = 1 / (floats[2] + 0.0);

    int turns = 0;
    for (int i = 0; i < 5; i = next(last) > numbers[0] ? 5 : i + 1) {
        if (i == 1)
            continue;
        turns++;
    }
    numbers[2] = turns * 100 + last.second[1];
    const int primes[] = int[](2, 3, 5, 7);
    numbers[3] = primes[numbers[0]];
}

//! expect Floats 2.75 inf -0.0 0.75 2.0 0.6875 nan inf
//! expect Numbers 2 2 236 5
//! code 0 alloca
