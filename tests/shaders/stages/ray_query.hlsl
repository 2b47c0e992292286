// Ray 0 passes over the near triangle and takes the far one, ray 1 is forced to take the near one, ray 2 meets the box,
// and ray 3 meets nothing.
//! scene scene 0.0 0.0 2.0  4.0 0.0 2.0  0.0 4.0 2.0
//!             0.0 0.0 5.0  2.0 0.0 5.0  0.0 2.0 5.0
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> output;  //! buffer output -1.0*32

typedef RayQuery<RAY_FLAG_NONE> Query;

void search(Query query) {
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE)
            query.CommitProceduralPrimitiveHit(1 + query.CandidateObjectRayOrigin().x);
        else if (query.CandidatePrimitiveIndex() == 1 && query.CandidateTriangleRayT() > 5)
            query.CommitNonOpaqueTriangleHit();
    }
}

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
    static const float xs[] = {0.5, 0.5, 10.5, -5};
    RayDesc ray = {float3(xs[index], 0.25, -1), 0.5, float3(0, 0, 1), 100};
    Query query;
    query.TraceRayInline(scene, index == 1 ? RAY_FLAG_FORCE_OPAQUE : RAY_FLAG_NONE, 0xff, ray);
    search(query);
    uint at = 8 * index;
    output[at] = query.CommittedStatus();
    output[at + 1] = query.RayTMin() + query.WorldRayOrigin().x;
    if (query.CommittedStatus() == COMMITTED_NOTHING)
        return;
    output[at + 2] = query.CommittedRayT();
    output[at + 3] = query.CommittedInstanceID();
    output[at + 4] = query.CommittedPrimitiveIndex();
    output[at + 5] = query.CommittedObjectToWorld3x4()._14 - query.CommittedWorldToObject4x3()._41;
    if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT) {
        output[at + 6] = query.CommittedTriangleBarycentrics().x;
        output[at + 7] = query.CommittedTriangleBarycentrics().y;
    }
}

//! expect output 1.0 1.0  6.0  7.0  1.0  0.0  0.25  0.125
//!               1.0 1.0  3.0  7.0  0.0  0.0  0.125 0.0625
//!               2.0 11.0 1.5  8.0  0.0  20.0 -1.0  -1.0
//!               0.0 -4.5 -1.0 -1.0 -1.0 -1.0 -1.0  -1.0
