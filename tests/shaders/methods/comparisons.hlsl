//! fragment main
//! target colour 2x2
//! models 6.8
#include "textures.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4
//! sampler less compare
Texture2D<float> depth;  //! image depth d32f 2x2 levels 2 0.125 0.375 0.625 0.875 1.0
TextureCube<float> cube; //! image cube d32f 2x2 layers 6 0.125 0.375 0.625 0.875 1.0*20

void test() {
    float2 at = pixel(), corner = given(0.25f);
    float middle = given(0.5f), deep = given(0.9375f);
    SCALAR(depth.SampleCmp(less, at, middle), thread >= 2);
    SCALAR(depth.SampleCmp(less, corner, middle, int2(0, 1)), 1);
    SCALAR(depth.SampleCmpLevelZero(less, at * 2 - 0.25, deep), 0);
    SCALAR(depth.SampleCmpLevelZero(less, corner, middle, int2(1, 1)), 1);
    FLOATS(float4(depth.SampleCmpLevel(less, at, deep, 1), depth.SampleCmpLevel(less, corner, middle, 0, int2(1, 0)), 0, 0), 1, 0, 0, 0);
    FLOATS(float4(depth.SampleCmpBias(less, at, deep, 1), depth.SampleCmpBias(less, at, deep, 0, int2(1, 0)), 0, 0), 1, 0, 0, 0);
    FLOATS(float4(depth.SampleCmpGrad(less, at, deep, 1, 0), depth.SampleCmpGrad(less, corner, middle, 0, 0, int2(1, 0)), 0, 0), 1, 0, 0, 0);
    for (int side = -1; side <= 1; side += 2) {
        float3 towards = direction() * side;
        FLOATS(float4(cube.SampleCmp(less, towards, deep), cube.SampleCmpLevelZero(less, towards, deep),
                      cube.SampleCmpLevel(less, towards, deep, 0), cube.SampleCmpBias(less, towards, deep, 1)), (side < 0).xxxx);
        SCALAR(cube.SampleCmpGrad(less, towards, deep, 0, 0), side < 0);
    }
    FLOATS(depth.GatherCmp(less, middle, middle), 1, 1, 0, 0);
    FLOATS(depth.GatherCmp(less, middle, 0.75, int2(1, 0)), 1, 1, 0, 0);
    FLOATS(depth.GatherCmpRed(less, middle, 0.25), 1, 1, 1, 0);
    FLOATS(depth.GatherCmpRed(less, middle, middle, int2(2, -2), int2(-2, 2), int2(-2, -2), int2(2, 2)), 0, 1, 0, 1);
    FLOATS(cube.GatherCmp(less, direction(), 0.75), 0, 1, 0, 0);
    FLOATS(cube.GatherCmpRed(less, direction(), 0.25), 1, 1, 1, 0);
}
