static const float low = 0.25, high = 4;
cbuffer Frame : register(b0, space1) { float3x3 turn; float4 tints[2]; };
Texture2D pictures[3] : register(t2);
SamplerState smooth : register(s7);

struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD0; };

Varyings vs_main(float3 position : POSITION, uint2 cell : CELL) {
    Varyings result = {float4(mul(turn, position), 1), float2(cell)};
    return result;
}

float4 ps_main(Varyings varyings) : SV_Target {
    return pictures[A].Sample(smooth, varyings.uv) * tints[1] * A2;
}
