// What shader model 6.10 tells of a triangle. This one is in no cluster.
//! only dxil
//! models 6.10
//! library
//! scene scene 0.0 0.0 2.0  4.0 0.0 2.0  0.0 5.0 3.0
#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1*2
//! expect report 0*2
RaytracingAccelerationStructure scene;

struct [raypayload] Payload { float value : read(caller, closesthit) : write(caller, closesthit); };

#define TRIANGLE(positions, cluster)                                      \
    FLOATS(float4(positions.p0.z, positions.p1), 2, 4, 0, 2);             \
    FLOATS(float4(positions.p2, cluster == CLUSTER_ID_INVALID), 0, 5, 3, 1)

void test() {
    RayDesc ray = {float3(0.5, 0.25, -1), 0, float3(0, 0, 1), 100};
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray);
    query.Proceed();
    TRIANGLE(query.CandidateTriangleObjectPositions(), query.CandidateClusterID());
    query.CommitNonOpaqueTriangleHit();
    query.Proceed();
    TRIANGLE(query.CommittedTriangleObjectPositions(), query.CommittedClusterID());
    Payload payload = {0};
    dx::HitObject hit = dx::HitObject::TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    TRIANGLE(hit.TriangleObjectPositions(), hit.GetClusterID());
    dx::HitObject::Invoke(hit, payload);
    EXACT(payload.value, 1.0f);
}

[shader("raygeneration")]
void generate() { run(0); }

[shader("closesthit")]
void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
    TRIANGLE(TriangleObjectPositions(), ClusterID());
    payload.value += 1;
    report[1] = failed_line;
}
