#include "frame.hlsli"

Texture2D<float4> albedo : register(t0);
SamplerState smooth : register(s0);

struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD0; };

Varyings vs_main(float3 position : POSITION, float2 uv : TEXCOORD0) {
    Varyings result = {mul(view, float4(position - eye, 1)), uv};
    return result;
}

float4 ps_main(Varyings given) : SV_Target {
    float4 color = albedo.Sample(smooth, given.uv) * lights[SHADOWS].strength;
#if FOG
    color *= exp(-density * given.position.z);
#endif
    return color;
}
