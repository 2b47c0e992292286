// Parts of matrices and vectors that no pointer can name, and choices between matrices.
#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
RWTexture2D<float4> image;        //! image image 1x1 1.0 2.0 3.0 4.0
RWStructuredBuffer<float> slots;  //! buffer slots 0*2

void count(uint slot) { slots[slot] += 1; }

void test() {
    float2x2 a = (float2x2)given(float4(1, 2, 3, 4)), b = -a;
    FLOATS(select(bool2x2(one, 0, 0, one), a, b), 1, -2, -3, 4);
    FLOATS(select(one < 0, a, b), -1, -2, -3, -4);
    FLOATS(transpose(transpose(a)), 1, 2, 3, 4);
    FLOATS(float4(mul(float2(1, 10), transpose(a)), mul(transpose(a), float2(1, 10))), 21, 43, 31, 42);
#ifndef DXC_FOR_VULKAN // DXC's is invalid
    FLOATS(float4(transpose(float1x3(a[0], 7))._31, transpose((float1x1)a)._11, 0, 0), 7, 1, 0, 0);
#endif
    float x = a._12, y = a._21;
    FLOATS(float4(x + -y, x - -y, -x + y, 0), -1, 5, 1, 0);
    EXACT(image[uint2(0, 0)][one], 2.0f);
    image[uint2(0, 0)].wx = float2(8, 9);
    float1x3 row = {1, 2, 3};
    row[0] = given(float3(4, 5, 6));
    float3x1 column = {1, 2, 3};
    column[one] = 7;
    FLOATS(float4(row._11_13, column._21_31), 4, 6, 7, 3);
    // Only the effects of these are wanted.
#ifdef DXC_FOR_VULKAN // DXC drops what is cast to void
    slots[0] += 2;
#else
    (void)(slots[0] += 2);
#endif
    (count(1), count(1));
    // The passes work out a remainder of constants.
    float dividend = -7.5, divisor = 2;
    dividend += 0;
    EXACT(dividend % divisor, -1.5f);
}

//! expect image 9.0 2.0 3.0 8.0
//! expect slots 2.0 2.0
