// The outputs are written in parts, none of which may be read. The triangle covers only the upper pixel, unless Y is
// negated, as it must be exactly once.
//! mesh mesh_main
//! fragment pixel_main
//! spirv: flags --invert-y
//! target colour 1x2 9.0*8
struct Vertex {
    float4 position : SV_Position;
    float2 distances : SV_ClipDistance;
    float2 value : VALUE;
};
cbuffer Numbers { uint one; }; //! buffer Numbers 1

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void mesh_main(uint i : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    float2 position = float2((i & 1) * 4 - 1.0, (i & 2) * -2.0);
    if (i == 0) {
        corners[i].position.yx = position.yx;
    } else if (i == 1) {
        corners[i].position.x = position.x;
        corners[i].position.y = position.y;
    } else {
        corners[i].position[one - 1] = position.x;
        corners[i].position[one] = position.y;
    }
    corners[i].position.zw = float2(0, 1);
    corners[i].distances.y = 2;
    corners[i].distances[one - 1] = 1;
    corners[i].value.yx = float2(4, 3);
    triangles[0] = uint3(0, 1, 2);
}

float4 pixel_main(Vertex vertex) : SV_Target { return float4(vertex.distances, vertex.value); }

//! spirv: expect colour 9.0*4  1.0 2.0 3.0 4.0
//! dxil: expect colour 1.0 2.0 3.0 4.0  9.0*4
//! code 0 OpLoad %v4float
//! code 2 OpFNegate
