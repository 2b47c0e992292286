// DXC fails its own validation on this for DXIL, so a flag in Kiln's spelling keeps it out.
//! dxil: flags --shader-model=6.5
//! mesh mesh_main
//! fragment pixel_main
//! target colour 1x1
struct Item { float2 pair; float single; };
struct Vertex { float4 position : SV_Position; Item items[2] : ITEMS; };
cbuffer Numbers { uint one; }; //! buffer Numbers 1

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void mesh_main(uint i : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    corners[i].position = float4((i & 1) * 4 - 1.0, (i & 2) * 2 - 1.0, 0, 1);
    corners[i].items[one - 1] = (Item)7;
    corners[i].items[one].single = 3;
    corners[i].items[one].pair.y = 2;
    corners[i].items[one].pair[one - 1] = 1;
    triangles[0] = uint3(0, 1, 2);
}

float4 pixel_main(Vertex vertex) : SV_Target { return float4(vertex.items[1].pair, vertex.items[1].single, vertex.items[0].single); }

//! expect colour 1.0 2.0 3.0 7.0
