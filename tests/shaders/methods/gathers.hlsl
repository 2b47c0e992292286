// The channels of the 2x2 texels count from 1 to 16. A gather starts at the lower left, and goes against the clock.
#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
Texture2D<float4> real;            //! image real 2x2 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0
Texture2D<int4> with_sign;         //! image with_sign rgba32i 2x2 1..16
Texture2DArray<uint4> without;     //! image without rgba32u 2x2 layers 2 0*16 1..16
TextureCube<float4> real_cube;     //! image real_cube 2x2 layers 6 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0
TextureCube<int4> signed_cube;     //! image signed_cube rgba32i 2x2 layers 6 1..16
TextureCube<uint4> unsigned_cube;  //! image unsigned_cube rgba32u 2x2 layers 6 1..16
SamplerState nearest;

// Each reaches past a corner, since the targets differ in which texel of an offset's four they take.
#define CORNERS(n) int2(n, -n), int2(-n, n), int2(-n, -n), int2(n, n)
#define PLANE(texture, at, method, first)                                            \
    INTS(texture.method(nearest, at), int4(8, 12, 4, 0) + first);                    \
    INTS(texture.method(nearest, at, int2(one, 0)), int4(12, 12, 4, 4) + first)
#define SPREAD(texture, at, method, first)                                           \
    PLANE(texture, at, method, first);                                               \
    INTS(texture.method(nearest, at, CORNERS(2 * one)), int4(4, 8, 0, 12) + first)
#define CUBE(texture, at, method, first) INTS(texture.method(nearest, at), int4(8, 12, 4, 0) + first)
#define CHANNELS(check, texture, at)                                                 \
    check(texture, at, GatherRed, 1);                                                \
    check(texture, at, GatherGreen, 2);                                              \
    check(texture, at, GatherBlue, 3);                                               \
    check(texture, at, GatherAlpha, 4)

void test() {
    float3 middle = given(float3(0.5, 0.5, 1)), face = given(float3(1, 0, 0));
    PLANE(real, middle.xy, Gather, 1);
    PLANE(with_sign, middle.xy, Gather, 1);
    PLANE(without, middle, Gather, 1);
    CHANNELS(SPREAD, real, middle.xy);
    CHANNELS(SPREAD, with_sign, middle.xy);
    CHANNELS(SPREAD, without, middle);
    // Constant offsets make one instruction for Vulkan, which lavapipe 22.3 gets right only for floats.
    INTS(real.GatherBlue(nearest, middle.xy, CORNERS(2)), 7, 11, 3, 15);
    CUBE(real_cube, face, Gather, 1);
    CUBE(signed_cube, face, Gather, 1);
    CUBE(unsigned_cube, face, Gather, 1);
    CHANNELS(CUBE, real_cube, face);
    CHANNELS(CUBE, signed_cube, face);
    CHANNELS(CUBE, unsigned_cube, face);
}
