// -T lib_6_3
// -T lib_6_6 -auto-binding-space 2
struct Payload { float3 colour; };
struct Material { float3 albedo; uint flags; };
cbuffer View { float3 eye; float unused; float far; };
RaytracingAccelerationStructure scene;
StructuredBuffer<Material> materials;
StructuredBuffer<uint> lists[2];
RWTexture2D<float4> image;
Texture2D<float3> sky;
SamplerState smooth;

[shader("raygeneration")] void trace() {
    RayDesc ray = {eye, 0, float3(0, 0, 1), far};
    Payload payload = {0, 0, 0};
    TraceRay(scene, 0, 255, 0, 1, 0, ray, payload);
    image[DispatchRaysIndex().xy] = payload.colour.xyzz;
}

[shader("miss")] void miss(inout Payload payload) {
    payload.colour = sky.SampleLevel(smooth, WorldRayDirection().xy, 0);
}

export float3 albedo(uint index) {
    return materials[lists[1][WaveActiveMin(index)]].albedo;
}
