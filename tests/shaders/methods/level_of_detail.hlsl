//! fragment main
//! target colour 2x2
#define TOLERANCE 0.05
#include "textures.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4
Texture2D<float> plane;  //! image plane r32f 2x2 levels 2
Texture3D<float> volume; //! image volume r32f 2x2x2 levels 2
TextureCube<float> cube; //! image cube r32f 2x2 layers 6 levels 2

void test() {
    // Each pixel covers four texels, which asks for a level that is not there.
    float2 at = pixel() * 4;
    NEAR(float4(plane.CalculateLevelOfDetail(nearest, at), plane.CalculateLevelOfDetailUnclamped(nearest, at), 0, 0), 1, 2, 0, 0);
    NEAR(float4(volume.CalculateLevelOfDetail(nearest, at.xyy * float3(1, 1, 0)), volume.CalculateLevelOfDetailUnclamped(nearest, float3(at, 0)), 0, 0), 1, 2, 0, 0);
    SCALAR(cube.CalculateLevelOfDetail(nearest, direction()), 0);
    EXACT(cube.CalculateLevelOfDetailUnclamped(nearest, direction()) < -4, true);
}
