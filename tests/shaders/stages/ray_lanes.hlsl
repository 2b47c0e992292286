// A ray stage may go on in another lane after it traces a ray.
//! library
//! models 6.7
struct [raypayload] Payload { uint value : read(caller, miss) : write(caller, miss); };
RaytracingAccelerationStructure scene; //! scene scene 5.0 5.0 5.0  6.0 5.0 5.0  5.0 6.0 5.0
RWStructuredBuffer<uint> result;       //! buffer result 0 0

[shader("raygeneration")] void start() {
    Payload payload = {WaveGetLaneIndex() + 4};
    RayDesc ray = {float3(0, 0, 0), 0, float3(0, 0, -1), 1};
    TraceRay(scene, 0, 255, 0, 0, 0, ray, payload);
    result[0] = payload.value;
    result[1] = WaveGetLaneIndex();
}

[shader("miss")] void miss(inout Payload payload) { payload.value *= 2; }

//! expect result 8 0
//! code 1 Volatile
//! code 2 OpLoad %uint %SubgroupLocalInvocationId
