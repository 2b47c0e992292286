#include "common/color.inc"

struct Light {
    float3 position;
    float radius;
    float3 color;
};

cbuffer Frame : register(b0) {
    float4x4 world_to_clip;
    float4x4 world_to_shadow;
    float3 eye;
    float fog_density;
    uint light_count;
    Light lights[MAX_LIGHTS];
};

Texture2D albedo : register(t0);
SamplerState albedo_sampler : register(s0);
Texture2D<float> shadow_map : register(t1);
SamplerComparisonState shadow_sampler : register(s1);

struct Surface {
    float4 clip : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

Surface vs_main(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {
    Surface surface = {mul(world_to_clip, float4(position, 1)), position, normal, uv};
    return surface;
}

float sunlight(float3 position) {
#if SHADOWS == 0
    return 1;
#else
    float3 at = mul(world_to_shadow, float4(position, 1)).xyz;
    float lit = 0;
    [unroll] for (int tap = 0; tap < SHADOWS * SHADOWS; tap++)
        lit += shadow_map.SampleCmpLevelZero(shadow_sampler, at.xy, at.z, int2(tap % SHADOWS, tap / SHADOWS));
    return lit / (SHADOWS * SHADOWS);
#endif
}

float4 ps_main(Surface surface) : SV_Target {
    float3 normal = normalize(surface.normal);
    float3 light = sunlight(surface.position) * saturate(normal.y);
    for (uint i = 0; i < light_count; i++) {
        float3 toward = lights[i].position - surface.position;
        float falloff = saturate(1 - length(toward) / lights[i].radius);
        light += lights[i].color * falloff * saturate(dot(normal, normalize(toward)));
    }
    float3 color = light * albedo.Sample(albedo_sampler, surface.uv).rgb;
#if FOG
    color = lerp(luminance(color), color, exp(-fog_density * distance(eye, surface.position)));
#endif
    return float4(color, 1);
}
