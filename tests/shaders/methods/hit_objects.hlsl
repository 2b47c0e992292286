// Instance 0 is one triangle, which rays meet from behind. Instance 1 is a box that is moved by 10 in x.
//! only dxil
//! models 6.9
//! library
//! scene scene 0.0 0.0 2.0  4.0 0.0 2.0  0.0 4.0 2.0
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
RaytracingAccelerationStructure scene;

struct [raypayload] Payload { float value : read(caller, closesthit, miss) : write(caller, closesthit, miss); };
struct Attributes { float2 values; };
struct Holder { dx::HitObject hit; };

RayDesc ray_at(float x) {
    RayDesc ray = {given(float3(x, 0.25, -1)), 0.25, float3(0, 0, 2), 100};
    return ray;
}

int4 state_of(dx::HitObject hit) { return int4(hit.IsNop(), hit.IsMiss(), hit.IsHit(), 0); }

void made() {
    Holder holder;
#ifdef REFERENCE_COMPILER // DXC leaves a member undefined, and then fails its own validation
    holder.hit = dx::HitObject::MakeNop();
#endif
    INTS(state_of(holder.hit), 1, 0, 0, 0);
    INTS(state_of(dx::HitObject()), 1, 0, 0, 0);
    dx::HitObject miss = dx::HitObject::MakeMiss(RAY_FLAG_CULL_OPAQUE, 3, ray_at(5)), chosen;
    if (one > 0)
        chosen = miss;
    miss.SetShaderTableIndex(0);
    INTS(state_of(chosen), 0, 1, 0, 0);
    INTS(state_of(dx::HitObject::MakeNop()), 1, 0, 0, 0);
    UINTS(uint4(chosen.GetShaderTableIndex(), miss.GetShaderTableIndex(), miss.GetRayFlags(), 0), 3, 0, RAY_FLAG_CULL_OPAQUE, 0);
    FLOATS(float4(miss.GetWorldRayOrigin(), miss.GetRayTMin()), 5, 0.25, -1, 0.25);
    FLOATS(float4(miss.GetWorldRayDirection(), miss.GetRayTCurrent()), 0, 0, 2, 100);
    // An object with no shader has no constants.
    EXACT(holder.hit.LoadLocalRootTableConstant(4), 0u);
    Payload payload = {1};
    dx::HitObject::Invoke(miss, payload);
    dx::HitObject::Invoke(holder.hit, payload);
    EXACT(payload.value, 101.0f);
}

void traced() {
    using namespace dx;
    Payload payload = {1};
    HitObject hit = HitObject::TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray_at(10.5), payload);
    MaybeReorderThread(hit);
    MaybeReorderThread(hit, thread, 1);
    MaybeReorderThread(thread, 2);
    INTS(state_of(hit), 0, 0, 1, 0);
    UINTS(uint4(hit.GetInstanceIndex(), hit.GetInstanceID(), hit.GetGeometryIndex(), hit.GetPrimitiveIndex()), 1, 8, 0, 0);
    FLOATS(float4(hit.GetObjectRayOrigin(), hit.GetHitKind()), 0.5, 0.25, -1, 42);
    FLOATS(float4(hit.GetObjectRayDirection(), hit.GetRayTCurrent()), 0, 0, 2, 0.75);
    FLOATS(hit.GetObjectToWorld3x4()[0], 1, 0, 0, 10);
    FLOATS(hit.GetObjectToWorld4x3()._11_22_32_41, 1, 1, 0, 10);
    FLOATS(hit.GetWorldToObject3x4()[0], 1, 0, 0, -10);
    FLOATS(hit.GetWorldToObject4x3()._11_22_32_41, 1, 1, 0, -10);
    Attributes attributes;
    hit.GetAttributes(attributes);
    FLOATS(float4(attributes.values, payload.value, 0), -3, 4, 1, 0);
    HitObject::Invoke(hit, payload);
    EXACT(payload.value, 5.0f);
}

void queried() {
    RayQuery<RAY_FLAG_FORCE_OPAQUE | RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray_at(0.5));
    query.Proceed();
    dx::HitObject hit = dx::HitObject::FromRayQuery(query);
    FLOATS(float4(hit.IsHit(), hit.GetRayTCurrent(), hit.GetInstanceID(), hit.GetHitKind()), 1, 1.5, 7, HIT_KIND_TRIANGLE_BACK_FACE);

    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray_at(10.5));
    while (query.Proceed())
        query.CommitProceduralPrimitiveHit(0.5);
    Attributes attributes = {6, 7}, kept;
    hit = dx::HitObject::FromRayQuery(query, 9, attributes);
    hit.GetAttributes(kept);
    FLOATS(float4(kept.values, hit.GetHitKind(), hit.GetRayTCurrent()), 6, 7, 9, 0.5);
}

void test() {
    made();
    traced();
    queried();
    Barrier(UAV_MEMORY, REORDER_SCOPE);
}

[shader("raygeneration")]
void generate() { run(0); }

[shader("intersection")]
void intersect() {
    Attributes attributes = {-3, 4};
    ReportHit(0.75, 42, attributes);
}

[shader("closesthit")]
void shade(inout Payload payload, Attributes attributes) { payload.value += attributes.values.y; }

[shader("miss")]
void miss(inout Payload payload) { payload.value += RayTCurrent(); }
