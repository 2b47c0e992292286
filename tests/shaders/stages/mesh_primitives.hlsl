// Three triangles cover the target. The last is culled, and the others go to a layer each.
//! mesh mesh_main
//! fragment pixel_main
//! target colour rg32u 1x1 layers 2
struct Vertex { float4 position : SV_Position; };
struct Primitive {
    uint id : SV_PrimitiveID;
    uint layer : SV_RenderTargetArrayIndex;
    bool is_culled : SV_CullPrimitive;
};

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void mesh_main(uint i : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[3],
               out primitives Primitive extra[3]) {
    SetMeshOutputCounts(3, 3);
    corners[i].position = float4((i & 1) * 4 - 1.0, (i & 2) * 2 - 1.0, 0, 1);
    triangles[i] = uint3(0, 1, 2);
    extra[i].id = 30 + i;
    extra[i].layer = i & 1;
    extra[i].is_culled = i == 2;
}

uint2 pixel_main(uint id : SV_PrimitiveID, uint layer : SV_RenderTargetArrayIndex) : SV_Target { return uint2(id, layer); }

//! expect colour 30 0 31 1
