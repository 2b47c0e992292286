//! fragment main
//! target colour 2x2
#include "textures.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4
Texture1D<float> row;             //! image row r32f 2x1 levels 2 1.0 2.0 3.0
Texture1DArray<float> rows;       //! image rows r32f 2x1 layers 2 1.0 2.0 3.0 4.0
Texture2D<float2> plane;          //! image plane rg32f 2x2 levels 2 1.0 -1.0 2.0 -2.0 3.0 -3.0 4.0 -4.0 5.0 -inf
Texture2DArray<min16float> stack; //! image stack r32f 1x1 layers 2 1.0 2.0
Texture3D<float> volume;          //! image volume r32f 2x2x2 levels 2 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0
TextureCube<float> cube;          //! image cube r32f 1x1 layers 6 1.0 2.0 3.0 4.0 5.0 6.0
TextureCubeArray<float> cubes;    //! image cubes r32f 1x1 layers 12 0.0*6 7.0 8.0 9.0 10.0 11.0 12.0

void test() {
    float2 at = pixel(), corner = given(0.25f), across = float2(1, 0), down = float2(0, 1);
    SCALAR(plane.Sample(nearest, at).y, -1.0 - thread);
    FLOATS(plane.Sample(nearest, at * 2).xyxy, 5, -INF, 5, -INF);
    SCALAR(plane.Sample(nearest, corner, int2(0, 1)).x, 3);
    SCALAR(plane.SampleBias(nearest, at, given(1.0f)).x, 5);
    SCALAR(plane.SampleBias(nearest, at * 2 - 0.25, -1, int2(-8, 7)).x, 3);
    SCALAR(plane.SampleLevel(nearest, at, given(1.0f)).x, 5);
    SCALAR(plane.SampleLevel(nearest, corner, -3, int2(1, 0)).x, 2);
    SCALAR(plane.SampleGrad(nearest, at, across, down).x, 5);
    SCALAR(plane.SampleGrad(nearest, corner, across / 2, down / 2, int2(1, 1)).x, 4);
    SCALAR(row.Sample(nearest, corner.x, 1) + 10 * row.SampleGrad(nearest, at.x, 1, 0), 32);
    SCALAR(rows.Sample(nearest, float2(corner.x, 1)) + 10 * rows.SampleLevel(nearest, float2(0.75, 0), 0), 23);
    SCALAR(stack.Sample(nearest, float3(at, 1)) + 10 * stack.SampleGrad(nearest, float3(at, 0), across, down), 12);
    SCALAR(volume.Sample(nearest, float3(at, 0.75)), 5 + thread);
    SCALAR(volume.SampleBias(nearest, float3(at, 0), 1), 9);
    SCALAR(volume.SampleLevel(nearest, corner.x, 0, int3(1, 0, 1)), 6);
    SCALAR(volume.SampleGrad(nearest, corner.x, 0, float3(0, 0, 1)), 9);
    SCALAR(cube.Sample(nearest, direction()) + 10 * cube.SampleBias(nearest, -direction(), 1), 21);
    SCALAR(cube.SampleLevel(nearest, direction().yxz, 0) + 10 * cube.SampleGrad(nearest, direction().yzx, 0, 0), 53);
    SCALAR(cubes.Sample(nearest, float4(-direction().yzx, 1)), 12);
}
