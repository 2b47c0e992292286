// The intrinsics that work component by component, on scalars and on matrices.
#define NOTHING_FOLDS
#include "math.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

void test() {
    short_floats<float>();
#ifndef DXC_FOR_DIRECT3D // DXC crashes on sincos of a matrix
    short_floats<float2x2>();
#endif
    any_floats<half>();
    any_floats<float2x2>();
    signed_integers<int>(0x80000000);
    unsigned_integers<uint>(0x80000000);
#ifndef REFERENCE_COMPILER // DXC has few of them for matrices of integers in SPIR-V
    signed_integers<int2x2>(0x80000000);
    unsigned_integers<uint2x2>(0x80000000);
#endif
}
