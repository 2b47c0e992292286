//! vertex main
groupshared float4 corners[3];

float4 main(uint i : SV_VertexID) : SV_Position {
    return corners[i]; //! error the vertex stage cannot use groupshared memory
}
//! only spirv
