//! mesh
struct Vertex { float4 position : SV_Position; };
struct Primitive { uint rate : SV_ShadingRate; };

[outputtopology("line")] [numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex, out vertices Vertex ends[2], out indices uint2 lines[1], out primitives Primitive extra[1]) {
    SetMeshOutputCounts(2, 1);
    ends[i].position = i;
    lines[0] = uint2(0, 1);
    extra[0].rate = 5;
}

//! code 1 BuiltIn PrimitiveShadingRateKHR
//! code 1 OutputLines
//! dxil: code 1 !"SV_ShadingRate"
