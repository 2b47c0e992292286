// Direct3D clamps a float to an integer's range and makes a NaN zero, whether or not the float is a constant.
//! only dxil
StructuredBuffer<float> input;   //! buffer input 1e20 -1e20 nan -3.5
RWStructuredBuffer<uint> output; //! buffer output 0*16

void convert(float x, uint at) {
    output[at] = (int)x;
    output[at + 1] = (uint)x;
}

[numthreads(1, 1, 1)]
void main() {
    for (uint i = 0; i < 4; i++)
        convert(input[i], 2 * i);
#ifdef REFERENCE_COMPILER // which takes such constants for undefined values
    for (uint k = 0; k < 4; k++)
        convert(input[k], 8 + 2 * k);
#else
    convert(1e20, 8);
    convert(-1e20, 10);
    convert(asfloat(0x7fc00000), 12);
    convert(-3.5, 14);
#endif
}

//! expect output 0x7fffffff 0xffffffff 0x80000000 0 0 0 -3 0
//!               0x7fffffff 0xffffffff 0x80000000 0 0 0 -3 0
