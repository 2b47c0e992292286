// Textures that have their own samplers.
//! only spirv
#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
vk::SampledTexture2D<float> plane; //! image plane r32f 2x1 levels 2 1.0 3.0 5.0
//! sampler plane linear

void test() {
    uint3 size;
    plane.GetDimensions(0, size.x, size.y, size.z);
    UINTS(size.xyzz, 2, 1, 2, 2);
    FLOATS(float4(plane.SampleLevel(given(0.5f), 0), plane.Load(int3(0, 0, one)), plane[uint2(one, 0)], 0), 2, 5, 3, 0);
    FLOATS(plane.Gather(0.5), 1, 3, 3, 1);
}
