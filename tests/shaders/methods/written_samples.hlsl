#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
RWTexture2DMS<float> real;         //! image real r32f 2x1 samples 4 1.5
RWTexture2DMS<int> with_sign;      //! image with_sign r32i 2x1 samples 4 -2
RWTexture2DMSArray<uint> without;  //! image without r32u 2x1 layers 3 samples 4 3

void test() {
#ifndef DXC_FOR_VULKAN // DXC has no methods for these
    with_sign.sample[2][uint2(1, 0)] = given(-7);
    FLOATS(float4(real.Load(int2(one, 0), 3), with_sign.Load(int2(1, 0), one), with_sign.Load(int2(1, 0), 2), without.Load(int3(0, 0, 2), one)), 1.5, -2, -7, 3);
    uint4 n;
    without.GetDimensions(n.x, n.y, n.z, n.w);
    INTS(n, 2, 1, 3, 4);
    FLOATS(real.GetSamplePosition(2 * one).xyxy, -0.375, 0.125, -0.375, 0.125);
#endif
}
