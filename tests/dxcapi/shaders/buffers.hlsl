// -T ps_6_6
// -T ps_6_0 -Zpr
// -T ps_6_6 -enable-16bit-types
namespace sky {
struct Sun {
    float size;
    struct Halo { int rings; } halo;
};
}
template <typename T, int N> struct Several { T values[N]; };
struct Base { float weight; };
struct Derived : Base { uint kind : 3, layer : 7; };
struct Nothing {};
struct surface {
    bool is_wet;
    double3 place;
    min16float2 tint;
    row_major float2x3 turns[2][2];
    float3x1 column;
    int64_t id;
};

cbuffer Frame {
    sky::Sun sun;
    Several<Several<uint2, 1>, 2> nested;
    Derived derived;
    Nothing nothing;
    surface surfaces[2];
    float4x3 unused;
};
float loose;
ConstantBuffer<sky::Sun> suns[3];
tbuffer Table { float4 first; float second; };
StructuredBuffer<surface> stored;
StructuredBuffer<float4x3> matrices;
RWStructuredBuffer<Several<uint, 3> > lists[2];
AppendStructuredBuffer<Derived> appended;
RWByteAddressBuffer raw;
Buffer<uint> indices;
Texture2DMS<int2, 4> samples;
RWTexture3D<unorm float4> volume;
TextureCubeArray cubes[] : register(t0, space3);
SamplerComparisonState shadows;

[earlydepthstencil] float4 main(float4 position : SV_Position, nointerpolation uint2 keys[2] : Key, min16float fade : FADE,
                                out uint coverage : SV_Coverage) : SV_Target1 {
    coverage = indices[keys[1].y];
    lists[1][0].values[0] = nested.values[1].values[0].x;
    appended.Append(derived);
    raw.Store(0, sun.halo.rings);
    volume[uint3(0, 0, 0)] = fade;
    return surfaces[1].column._11 + loose + suns[1].size + second + stored[0].column._21 + matrices[0]._11 +
           samples.Load(0, 0).x + cubes[keys[0].x].SampleCmp(shadows, position, 0);
}
