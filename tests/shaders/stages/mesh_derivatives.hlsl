//! task task_main
//! mesh mesh_main
//! fragment pixel_main
//! target colour rg32f 1x1
//! models 6.6 6.8
struct Payload { float slope; };
struct Vertex { float4 position : SV_Position; float2 slopes : SLOPES; };
groupshared Payload sent;

[numthreads(2, 2, 1)]
void task_main(uint2 thread : SV_GroupThreadID) {
    sent.slope = ddy(thread.x + 5.0 * thread.y);
    DispatchMesh(1, 1, 1, sent);
}

[outputtopology("triangle")] [numthreads(4, 1, 1)]
void mesh_main(uint i : SV_GroupIndex, in payload Payload received, out vertices Vertex corners[4], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(4, 1);
    corners[i].position = float4((i & 1) * 4 - 1.0, (i & 2) * 2 - 1.0, 0, 1);
    corners[i].slopes = float2(received.slope, ddx(3.0 * i));
    triangles[0] = uint3(0, 1, 2);
}

float2 pixel_main(Vertex vertex) : SV_Target { return vertex.slopes; }

//! expect colour 5.0 3.0
//! code 1 %task_main DerivativeGroupQuads
//! code 1 %mesh_main DerivativeGroupLinear
