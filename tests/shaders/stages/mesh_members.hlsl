//! mesh main
struct Vertex {
    float4 position : SV_Position;
    void place(float x) { position = float4(x, 0, 0, 1); }
};

[outputtopology("triangle")] [numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex, out vertices Vertex corners[4], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(4, 0);
    corners[i].place(i);
    corners[int(i) + 2].place(5);
}

//! code 2 OpStore
