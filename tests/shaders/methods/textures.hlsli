// Sampling, in a pixel shader over one quad. In each texture the first channel of a texel is its number, from 1 on.
#define THREADS 4
#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"

SamplerState nearest;
SamplerComparisonState less;

// From one pixel to the next, this moves by one texel of a texture that is 2 wide.
float2 pixel() { return given(float2(thread & 1, thread >> 1) * 0.5 + 0.25); }
// It points at the face +x, and moves by a little.
float3 direction() { return float3(1, pixel() * 0.01); }
#define SCALAR(got, want) EXACT((float)(got), (float)(want))
