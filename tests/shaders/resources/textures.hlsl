Texture2D<float4> colours;       //! image colours 2x2 levels 2 1.0*4 2.0*4 3.0*4 4.0*4 9.0*4
Texture2DArray<float> layers;    //! image layers r32f 1x1 layers 2 5.0 6.0
Texture2D<float> depths;         //! image depths d32f 1x1 0.5
Buffer<uint2> pairs;             //! buffer pairs rg32u 1..4
RWTexture2D<float4> written;     //! image written 1x1 1.0 2.0 3.0 4.0
SamplerState nearest;
SamplerState smooth;             //! sampler smooth linear
SamplerComparisonState compares; //! sampler compares compare
RWStructuredBuffer<float> result; //! buffer result 0*12

[numthreads(1, 1, 1)]
void main() {
    result[0] = colours.SampleLevel(nearest, float2(0.75, 0.25), 0).x;
    result[1] = colours.SampleLevel(smooth, 0.5, 0).x;
    result[2] = colours.SampleLevel(nearest, 0.25, 0, int2(0, 1)).x;
    result[3] = colours.SampleGrad(nearest, 0.25, float2(1, 0), float2(0, 1)).x;
    result[4] = colours.Load(int3(1, 1, 0)).x + colours[uint2(1, 0)].x * 10;
    result[5] = colours.mips[1][uint2(0, 0)].x;
    result[6] = dot(colours.GatherGreen(nearest, 0.5), float4(1000, 100, 10, 1));
    float width, height, levels;
    colours.GetDimensions(1, width, height, levels);
    result[7] = width + levels * 10;
    result[8] = layers.SampleLevel(nearest, float3(0, 0, 1), 0);
    result[9] = depths.SampleCmpLevelZero(compares, 0.5, 0.25) * 10 + depths.SampleCmpLevelZero(compares, 0.5, 0.75);
    result[10] = pairs[1].y;
    result[11] = pairs.Load(0).x;
    written[uint2(0, 0)].yw += 10;
}

//! expect result 2.0 2.5 3.0 9.0 24.0 9.0 3421.0 21.0 6.0 10.0 4.0 1.0
//! expect written 1.0 12.0 3.0 14.0
