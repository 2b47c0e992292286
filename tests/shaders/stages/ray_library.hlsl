//! library
struct Payload { float distance; };
RaytracingAccelerationStructure scene;
RWTexture2D<float> image;

[shader("raygeneration")]
void generate() {
    RayDesc ray = {float3(DispatchRaysIndex()), 0, float3(0, 0, 1), 100};
    Payload payload = {0};
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    image[DispatchRaysIndex().xy] = payload.distance;
}

[shader("anyhit")]
void filter(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.distance = mul(ObjectToWorld3x4(), float4(hit.barycentrics, 0, 1)).z;
    if (InstanceID())
        IgnoreHit();
}

[shader("miss")]
void miss(inout Payload payload) { payload.distance = RayTCurrent(); }

//! code 3 OpEntryPoint
//! code 1 OpTraceRayKHR
//! code 1 OpIgnoreIntersectionKHR
//! code 1 OpExtension
