// The gathers that Vulkan lacks.
//! only dxil
#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
Texture2D<float4> plane;  //! image plane 2x2 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0
TextureCube<float4> cube; //! image cube 2x2 layers 6 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0
Texture2D<uint> words;    //! image words r32u 2x2 1 2 3 0x80000004
SamplerState nearest;
SamplerComparisonState less; //! sampler less compare

// The reference lies between this channel of the third texel and the channel before it.
#define COMPARE(method, reference)                                                                                  \
    FLOATS(plane.method(less, 0.5, given(reference)), 1, 1, 0, 0);                                                  \
    FLOATS(plane.method(less, 0.5, given(reference + 1)), 0, 1, 0, 0);                                              \
    FLOATS(plane.method(less, 0.5, reference, int2(2, -2), int2(-2, 2), int2(-2, -2), int2(2, 2)), 0, 1, 0, 1);     \
    FLOATS(cube.method(less, float3(1, 0, 0), reference), 1, 1, 0, 0)

void test() {
    COMPARE(GatherCmpGreen, 9.5f);
    COMPARE(GatherCmpBlue, 10.5f);
    COMPARE(GatherCmpAlpha, 11.5f);
    UINTS(words.GatherRaw(nearest, given(0.5f)), 3, 0x80000004, 2, 1);
    UINTS(words.GatherRaw(nearest, given(0.5f), int2(0, -1)), 1, 2, 2, 1);
}
