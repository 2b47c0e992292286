// A ring, a ball and the floor. Each instance bends one grid into its shape, so there is no vertex buffer.
#include "palette.inc"

struct Frame {
    float3 eye;
    float aspect;
    float3 to_sun;
    uint grid;
};

[[vk::binding(0)]] ConstantBuffer<Frame> frame;
[[vk::binding(1)]] Texture2D pattern;
[[vk::binding(2)]] SamplerState repeating;

static const uint RING = 0, BALL = 1, FLOOR = 2;
static const float RING_RADIUS = 1.35, RING_THICKNESS = 0.32, BALL_RADIUS = 0.72;
static const float3 BALL_CENTER = float3(0, 1.05, 0);

struct Surface {
    float4 clip : SV_Position;
    float3 place : PLACE;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
    nointerpolation uint shape : SHAPE;
};

float4 project(float3 place) {
    float3 ahead = normalize(float3(0, 0.6, 0) - frame.eye);
    float3 right = normalize(cross(ahead, float3(0, 1, 0)));
    float3 view = mul(float3x3(right, cross(ahead, right), ahead), place - frame.eye);
    return float4(2.6 * view.x / frame.aspect, 2.6 * view.y * CLIP_DOWN, view.z - 0.1, view.z);
}

Surface vs_main(uint vertex : SV_VertexID, uint shape : SV_InstanceID) {
    const uint2 corners[6] = {uint2(0, 0), uint2(1, 0), uint2(0, 1), uint2(0, 1), uint2(1, 0), uint2(1, 1)};
    uint cell = vertex / 6;
    float2 uv = float2(uint2(cell % frame.grid, cell / frame.grid) + corners[vertex % 6]) / frame.grid;
    float3 outward = float3(cos(TURN * uv.x), 0, sin(TURN * uv.x));
    float rise = shape == RING ? TURN * uv.y : TURN * (uv.y - 0.5) / 2;

    Surface surface;
    surface.shape = shape;
    surface.normal = shape == FLOOR ? float3(0, 1, 0) : outward * cos(rise) + float3(0, sin(rise), 0);
    surface.uv = uv * (shape == RING ? float2(5, 1) : float2(3, 2));
    if (shape == RING)
        surface.place = outward * RING_RADIUS + float3(0, RING_THICKNESS, 0) + surface.normal * RING_THICKNESS;
    else if (shape == BALL)
        surface.place = BALL_CENTER + surface.normal * BALL_RADIUS;
    else
        surface.place = float3(uv.x - 0.5, 0, uv.y - 0.5) * 60;
    surface.clip = project(surface.place);
    return surface;
}

float distance_to_pottery(float3 place) {
    float ring = length(float2(length(place.xz) - RING_RADIUS, place.y - RING_THICKNESS)) - RING_THICKNESS;
    return min(ring, distance(place, BALL_CENTER) - BALL_RADIUS);
}

float sunlight(float3 place) {
    float light = 1;
#if SHADOWS
    for (float along = 0.05; along < 4 && light > 0.01;) {
        float clearance = distance_to_pottery(place + frame.to_sun * along);
        light = min(light, saturate(10 * clearance / along));
        along += max(clearance, 0.03);
    }
#endif
    return light;
}

// Alpha says how much of the sky shows through.
float4 ps_main(Surface surface) : SV_Target {
    float3 normal = normalize(surface.normal);
    float4 paint = pattern.Sample(repeating, surface.uv);
    if (surface.shape == FLOOR) {
        float2 from_joint = abs(frac(surface.place.xz) - 0.5);
        paint = float4((0.14 + 0.12 * smoothstep(0.0, 0.03, min(from_joint.x, from_joint.y))).xxx, 0);
    }
    float3 halfway = normalize(frame.to_sun + normalize(frame.eye - surface.place));
    float3 direct = paint.rgb * saturate(dot(normal, frame.to_sun)) + paint.a * pow(saturate(dot(normal, halfway)), 90);
    float3 color = float3(SUN_COLOR) * direct * sunlight(surface.place + 0.02 * normal) +
                   float3(SKY_COLOR) * paint.rgb * (1.4 + 0.6 * normal.y);
    return float4(color, smoothstep(2.5, 14, length(surface.place.xz)));
}
