// What each stage can ask about a ray. It starts outside the box, which is instance 1 and is moved by 10 in x.
//! library
//! scene scene 0.0 0.0 2.0  4.0 0.0 2.0  0.0 4.0 2.0
#define NOTHING_FOLDS
#include "check.hlsli"
//! buffer ones 1
//! buffer report -1*5
//! expect report 0*5
RaytracingAccelerationStructure scene;

struct Payload { uint value; };
struct Attributes { float2 values; };

void test() {
    FLOATS(float4(WorldRayOrigin(), RayTMin()), 10.5, 0.25, -1, 0.5);
    FLOATS(float4(WorldRayDirection(), RayFlags()), 0, 0, 2, RAY_FLAG_CULL_OPAQUE);
}

void check_instance() {
    FLOATS(float4(ObjectRayOrigin(), GeometryIndex()), 0.5, 0.25, -1, 0);
    FLOATS(float4(ObjectRayDirection(), PrimitiveIndex()), 0, 0, 2, 0);
    UINTS(uint4(InstanceIndex(), InstanceID(), 0, 0), 1, 8, 0, 0);
#ifndef DXC_FOR_VULKAN // DXC lacks these two names
    FLOATS(ObjectToWorld()[0], 1, 0, 0, 10);
    FLOATS(WorldToObject()[0], 1, 0, 0, -10);
#endif
    FLOATS(ObjectToWorld3x4()[0], 1, 0, 0, 10);
    FLOATS(ObjectToWorld4x3()._11_22_32_41, 1, 1, 0, 10);
    FLOATS(WorldToObject3x4()[2], 0, 0, 1, 0);
    FLOATS(WorldToObject4x3()._11_22_32_41, 1, 1, 0, -10);
}

[shader("raygeneration")]
void generate() {
    UINTS(uint4(DispatchRaysIndex().xz, DispatchRaysDimensions().yz), 0, 0, 1, 1);
    RayDesc ray = {float3(10.5, 0.25, -1), 0.5, float3(0, 0, 2), 100};
    Payload payload = {0};
    TraceRay(scene, RAY_FLAG_CULL_OPAQUE, 0xff, 0, 1, 0, ray, payload);
    TraceRay(scene, RAY_FLAG_CULL_OPAQUE, 0, 0, 1, 0, ray, payload);
    EXACT(payload.value, 111u);
    report[0] = failed_line;
}

[shader("intersection")]
void intersect() {
    check_instance();
    Attributes attributes = {-3, 4};
    EXACT(ReportHit(200, 1, attributes), false);
    EXACT(ReportHit(0.75, 42, attributes), true);
    run(1);
}

void check_hit(Attributes attributes) {
    check_instance();
    FLOATS(float4(attributes.values, RayTCurrent(), HitKind()), -3, 4, 0.75, 42);
}

[shader("anyhit")]
void filter(inout Payload payload, Attributes attributes) {
    check_hit(attributes);
    payload.value |= 1;
    run(2);
}

[shader("closesthit")]
void shade(inout Payload payload, Attributes attributes) {
    check_hit(attributes);
    payload.value += 10;
    run(3);
}

[shader("miss")]
void miss(inout Payload payload) {
    payload.value += RayTCurrent();
    run(4);
}
