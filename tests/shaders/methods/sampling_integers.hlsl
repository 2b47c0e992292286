//! fragment main
//! target colour 2x2
//! models 6.7
#include "textures.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4
Texture2D<int> with_sign;           //! image with_sign r32i 2x2 levels 2 -1 -2 -3 -4 -5
Texture2D<uint> without;            //! image without r32u 2x2 levels 2 1 2 3 4 0x80000005
TextureCube<int> cube_with_sign;    //! image cube_with_sign r32i 1x1 layers 6 -1 -2 -3 -4 -5 -6
TextureCube<uint> cube_without;     //! image cube_without r32u 1x1 layers 6 1..6

#define FOUR_WAYS(texture, at, far)                                                              \
    int4(texture.Sample(nearest, at), texture.SampleBias(nearest, at, 1), texture.SampleLevel(nearest, at, 1), \
         texture.SampleGrad(nearest, at, far, 0))

void test() {
    INTS(FOUR_WAYS(with_sign, pixel(), 1), -1 - thread, -5, -5, -5);
    UINTS(FOUR_WAYS(without, pixel(), 1), 1 + thread, 0x80000005, 0x80000005, 0x80000005);
    INTS(FOUR_WAYS(cube_with_sign, -direction(), 0), -2, -2, -2, -2);
    INTS(FOUR_WAYS(cube_without, direction().yxz, 0), 3, 3, 3, 3);
}
