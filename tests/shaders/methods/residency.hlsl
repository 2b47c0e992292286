// The last arguments of each method: the least level, and the status. All of each texture is in memory.
//! fragment main
//! target colour 2x2
#include "textures.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4
//! sampler less compare
Texture2D<float> plane;     //! image plane r32f 2x2 levels 2 1.0 2.0 3.0 4.0 5.0
Texture2D<float> depth;     //! image depth d32f 2x2 levels 2 0.25*4 1.0
TextureCube<float> cube;    //! image cube r32f 2x2 layers 6 levels 2 1.0*24 2.0*6
RWTexture2D<float> written; //! image written r32f 1x1 6.0
#ifndef __spirv__
ByteAddressBuffer bytes;          //! dxil: buffer bytes 7 8 9.0
StructuredBuffer<float2> entries; //! dxil: buffer entries 0.0 0.0 10.0 11.0
#endif

#define MAPPED(got, want)   \
    status = 0;             \
    SCALAR(got, want);      \
    EXACT(CheckAccessFullyMapped(status), true)

void test() {
    uint status;
    float2 corner = given(0.25f);
    float least = given(1.0f);
    SCALAR(plane.Sample(nearest, corner, 0, least), 5);
    SCALAR(cube.Sample(nearest, direction(), least), 2);
    MAPPED(plane.Sample(nearest, corner, int2(1, 0), 0, status), 2);
    MAPPED(plane.SampleBias(nearest, corner, 0, 0, least, status), 5);
    MAPPED(plane.SampleLevel(nearest, corner, 0, int2(0, 1), status), 3);
    MAPPED(plane.SampleGrad(nearest, corner, 0, 0, 0, least, status), 5);
    MAPPED(cube.SampleLevel(nearest, direction(), 1, status), 2);
    MAPPED(depth.SampleCmp(less, corner, 0.5, 0, least, status), 1);
    MAPPED(depth.SampleCmpLevelZero(less, corner, 0.5, 0, status), 0);
    MAPPED(depth.SampleCmpLevel(less, corner, 0.5, 1, 0, status), 1);
    MAPPED(depth.SampleCmpBias(less, corner, 0.5, 0, 0, least, status), 1);
    MAPPED(depth.SampleCmpGrad(less, corner, 0.5, 0, 0, 0, least, status), 1);
    MAPPED(plane.Gather(nearest, 0.5, 0, status).y, 4);
    MAPPED(depth.GatherCmp(less, 0.5, 0.125, 0, status).x, 1);
    MAPPED(plane.Load(int3(0, 0, 0), int2(1, 1), status), 4);
    MAPPED(written.Load(int2(0, 0), status), 6);
#ifndef __spirv__
    MAPPED(bytes.Load2(0, status).y, 8);
    MAPPED(bytes.Load<float>(8, status), 9);
    MAPPED(entries.Load(one, status).y, 11);
#endif
}
