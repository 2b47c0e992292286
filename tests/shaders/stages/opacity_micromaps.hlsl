// A ray that asks for two-state micromaps needs their capability, also where the flag joins computed ones.
//! only spirv
//! unlike-dxc it leaves the capability out, and fails its own validation
//! flags -fspv-target-env=vulkan1.2
//! code 1 OpCapability RayTracingOpacityMicromap
//! code 1 OpExtension "SPV_EXT_opacity_micromap"
RaytracingAccelerationStructure scene;
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() {
    RayDesc ray = {float3(0, 0, 0), 0, float3(0, 0, 1), 100};
    RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
    query.TraceRayInline(scene, data[0], 0xff, ray);
    query.Proceed();
    data[1] = query.CommittedStatus();
}
