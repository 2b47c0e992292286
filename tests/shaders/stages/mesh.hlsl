//! task task_main
//! mesh mesh_main
//! fragment pixel_main
//! target colour rg32f 2x1
struct Payload { float values[2]; };
struct Vertex { float4 position : SV_Position; [[vk::location(0)]] float value : VALUE; };
struct Primitive { [[vk::location(1)]] nointerpolation float group : GROUP; };
groupshared Payload sent;

[numthreads(2, 1, 1)]
void task_main(uint i : SV_GroupIndex) {
    sent.values[i] = 10 + i;
    DispatchMesh(2, 1, 1, sent);
}

[outputtopology("triangle")] [numthreads(4, 1, 1)]
void mesh_main(uint i : SV_GroupIndex, uint group : SV_GroupID, in payload Payload received, out vertices Vertex corners[4],
               out indices uint3 triangles[2], out primitives Primitive extra[2]) {
    SetMeshOutputCounts(4, 2);
    corners[i].position = float4(group + (i & 1) - 1.0, (i & 2) - 1.0, 0, 1);
    corners[i].value = received.values[group];
    if (i < 2) {
        triangles[i] = uint3(0, 1, 2) + i;
        extra[i] = (Primitive)group;
    }
}

float2 pixel_main(Vertex vertex, Primitive primitive) : SV_Target { return float2(vertex.value, primitive.group); }

//! expect colour 10.0 0.0 11.0 1.0
//! code 1 OpControlBarrier %uint_2 %uint_2 %uint_264 OpEmitMeshTasksEXT
//! code 1 %out_var_GROUP PerPrimitive
