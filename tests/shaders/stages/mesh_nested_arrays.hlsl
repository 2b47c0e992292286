// A mesh shader writes an array in an array of structs, at computed indices.
//! mesh
//! only dxil
//! fragment paint
//! target color r32f 1x1
struct Part { float list[2]; };
struct Vertex { float4 position : SV_Position; nointerpolation Part parts[2] : PART; };
StructuredBuffer<uint> input; //! buffer input 0 1

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void main(uint i : SV_GroupIndex, out vertices Vertex vertices[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    vertices[i].position = float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
    vertices[i].parts[input[0]].list[input[0]] = 1;
    vertices[i].parts[input[0]].list[input[1]] = 2;
    vertices[i].parts[input[1]].list[0] = 3;
    vertices[i].parts[input[1]].list[1] = 4;
    triangles[0] = uint3(0, 1, 2);
}

float paint(Vertex vertex) : SV_Target {
    return vertex.parts[0].list[0] * 1000 + vertex.parts[0].list[1] * 100 + vertex.parts[1].list[0] * 10 + vertex.parts[1].list[1];
}

//! expect color 1234.0
