// Rows of packed matrices and of distances are written apart. DXC crashes on this, so a flag is in Kiln's spelling.
//! flags --pack-optimized
//! mesh mesh_main
//! fragment pixel_main
//! target first 1x1
//! target second 1x1
struct Vertex { float4 position : SV_Position; float2 distances[2] : SV_ClipDistance; float2x2 table : TABLE; };
cbuffer Numbers { uint one; }; //! buffer Numbers 1

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void mesh_main(uint i : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    corners[i].position = float4((i & 1) * 4 - 1.0, (i & 2) * 2 - 1.0, 0, 1);
    corners[i].distances[0] = float2(1, 2);
    corners[i].distances[one].yx = float2(4, 3);
    corners[i].table._m01_m10 = float2(6, 7);
    corners[i].table[0].x = 5;
    corners[i].table[one][one] = 8;
    triangles[0] = uint3(0, 1, 2);
}

float4 pixel_main(Vertex vertex, out float4 table : SV_Target1) : SV_Target0 {
    table = float4(vertex.table[0], vertex.table[1]);
    return float4(vertex.distances[0], vertex.distances[1]);
}

//! expect first 1.0 2.0 3.0 4.0
//! expect second 5.0 6.0 7.0 8.0
