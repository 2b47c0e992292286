// Before SPIR-V 1.4 there is only NVIDIA's extension, which no driver without a GPU has.
//! only spirv
//! flags -fspv-target-env=vulkan1.1
//! task task_main
//! mesh mesh_main
struct Payload { float first; float3 second; uint rest[2]; };
struct Vertex { float4 position : SV_Position; };
struct Primitive { [[vk::builtin("ViewportMaskNV")]] int mask[1] : MASK; };
groupshared Payload sent;

[numthreads(1, 1, 1)]
void task_main() {
    sent = (Payload)1;
    DispatchMesh(2, 3, 7, sent);
}

[outputtopology("triangle")] [numthreads(1, 1, 1)]
void mesh_main(in payload Payload received, out vertices Vertex corners[3], out indices uint3 triangles[5],
               out primitives Primitive extra[5]) {
    SetMeshOutputCounts(3, 4);
    corners[0].position = float4(received.second, received.first + received.rest[1]);
    triangles[3].y = 2;
    extra[0].mask[0] = 1;
}

//! code 1 OpEntryPoint TaskNV
//! code 1 OpEntryPoint MeshNV
//! code 0 SPV_EXT_mesh_shader
//! code 6 PerTaskNV
//! code 2 _var_second Offset 4
//! code 2 _var_rest Offset 16
//! code 1 BuiltIn TaskCountNV
//! code 1 OpConstant %uint 42
//! code 1 BuiltIn PrimitiveCountNV
//! code 1 OpConstant %uint 10
//! code 1 OpTypeArray %uint %uint_15
//! code 1 BuiltIn ViewportMaskNV
