// Instance 0 is one triangle, which the first ray meets from behind. Instance 1 is a box that is moved by 10 in x.
//! scene scene 0.0 0.0 2.0  4.0 0.0 2.0  0.0 4.0 2.0
#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
RaytracingAccelerationStructure scene;

#define INSTANCE(which, index, shift)                                                                             \
    UINTS(uint4(query.which##InstanceIndex(), query.which##InstanceID(), query.which##GeometryIndex(),            \
                query.which##PrimitiveIndex()), index, 7 + index, 0, 0);                                          \
    FLOATS(float4(query.which##ObjectRayOrigin(), query.which##InstanceContributionToHitGroupIndex()), 0.5, 0.25, -1, index); \
    FLOATS(query.which##ObjectRayDirection().xyzz, 0, 0, 2, 2);                                                   \
    FLOATS(query.which##ObjectToWorld3x4()[0], 1, 0, 0, shift);                                                   \
    FLOATS(query.which##ObjectToWorld4x3()._11_22_32_41, 1, 1, 0, shift);                                         \
    FLOATS(query.which##WorldToObject3x4()[0], 1, 0, 0, -shift);                                                  \
    FLOATS(query.which##WorldToObject4x3()._11_22_32_41, 1, 1, 0, -shift)

RayDesc ray_at(float x) {
    RayDesc ray = {given(float3(x, 0.25, -1)), 0.25, float3(0, 0, 2), 100};
    return ray;
}

void meet_triangle() {
    RayQuery<RAY_FLAG_CULL_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_CULL_FRONT_FACING_TRIANGLES, 0xff, ray_at(0.5));
    EXACT(query.Proceed(), true);
    FLOATS(float4(query.WorldRayOrigin(), query.RayTMin()), 0.5, 0.25, -1, 0.25);
    FLOATS(float4(query.WorldRayDirection(), query.RayFlags()), 0, 0, 2, RAY_FLAG_CULL_OPAQUE | RAY_FLAG_CULL_FRONT_FACING_TRIANGLES);
    UINTS(uint4(query.CandidateType(), query.CommittedStatus(), 0, 0), CANDIDATE_NON_OPAQUE_TRIANGLE, COMMITTED_NOTHING, 0, 0);
    NEAR(float4(query.CandidateTriangleBarycentrics(), query.CandidateTriangleRayT(), query.CandidateTriangleFrontFace()), 0.125, 0.0625, 1.5, 0);
    INSTANCE(Candidate, 0, 0);
    query.CommitNonOpaqueTriangleHit();
    EXACT(query.Proceed(), false);
    EXACT(query.CommittedStatus() == COMMITTED_TRIANGLE_HIT, true);
    NEAR(float4(query.CommittedTriangleBarycentrics(), query.CommittedRayT(), query.CommittedTriangleFrontFace()), 0.125, 0.0625, 1.5, 0);
}

void meet_box() {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray_at(10.5));
    EXACT(query.Proceed(), true);
    UINTS(uint4(query.CandidateType(), query.CandidateProceduralPrimitiveNonOpaque(), 0, 0), CANDIDATE_PROCEDURAL_PRIMITIVE, 1, 0, 0);
    INSTANCE(Candidate, 1, 10);
    query.CommitProceduralPrimitiveHit(0.75);
    query.Abort();
    EXACT(query.Proceed(), false);
    FLOATS(float4(query.CommittedStatus(), query.CommittedRayT(), 0, 0), COMMITTED_PROCEDURAL_PRIMITIVE_HIT, 0.75, 0, 0);
    INSTANCE(Committed, 1, 10);
}

void test() {
    meet_triangle();
    meet_box();
}
