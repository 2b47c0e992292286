// A function may return a query, and each call gives one of its own. Ray 0 meets the near triangle, and ray 1 the far one.
//! only dxil
//! scene scene 0.0 0.0 2.0  4.0 0.0 2.0  0.0 4.0 2.0
//!             0.0 0.0 5.0  2.0 0.0 5.0  0.0 2.0 5.0
RaytracingAccelerationStructure scene;
StructuredBuffer<float> starts;   //! buffer starts -1.0 3.5
RWStructuredBuffer<float> output; //! buffer output -1.0*5

typedef RayQuery<RAY_FLAG_FORCE_OPAQUE> Query;

RayDesc ray_from(float z) {
    RayDesc ray = {float3(0.5, 0.25, z), 0.5, float3(0, 0, 1), 100};
    return ray;
}

Query trace(float z) {
    Query query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray_from(z));
    if (z > 100)
        return query;
    while (query.Proceed()) {}
    return query;
}

Query unstarted() {
    Query query;
    return query;
}

float distance_of(Query query) { return query.CommittedRayT(); }

[numthreads(1, 1, 1)]
void main() {
    Query first = trace(starts[0]), second = trace(starts[1]);
    output[0] = first.CommittedRayT();
    output[1] = second.CommittedRayT();
    output[2] = trace(starts[0] + 1).CommittedRayT();
    output[3] = distance_of(trace(starts[1] + 0.5));
    Query late = unstarted();
    late.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray_from(starts[0] - 1));
    while (late.Proceed()) {}
    output[4] = late.CommittedRayT();
}

//! expect output 3.0 1.5 2.0 1.0 4.0
