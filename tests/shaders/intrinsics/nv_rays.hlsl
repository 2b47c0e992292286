// The forerunner of Vulkan's ray tracing names each payload by its location, and its shaders go on after they end a hit.
//! only spirv
//! library
//! flags -fspv-target-env=vulkan1.1 -fspv-extension=SPV_NV_ray_tracing
RaytracingAccelerationStructure scene;
struct Payload { float value; };
struct Argument { uint value; };

[shader("raygeneration")]
void generate() {
    Payload payload = {1};
    Argument argument = {2};
    TraceRay(scene, 0, 0xff, 0, 1, 0, (RayDesc)0, payload);
    CallShader(7, argument);
}

[shader("anyhit")]
void ignore(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) { IgnoreHit(); }

[shader("anyhit")]
void accept(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    if (payload.value > 0)
        AcceptHitAndEndSearch();
    else if (payload.value < 0)
        AcceptHitAndEndSearch();
}

//! code 1 OpTraceNV
//! code 1 OpExecuteCallableNV %uint_7 %uint_1
//! code 1 Location 0
//! code 1 Location 1
//! code 1 OpIgnoreIntersectionNV
//! code 2 OpTerminateRayNV
