//! vertex vertex_main
//! fragment
//! target colour 1x1
struct Corner {
    float4 position : SV_Position;
    nointerpolation float2 real : REAL;
    nointerpolation int with_sign : SIGNED;
    nointerpolation uint without : UNSIGNED;
};

Corner vertex_main(uint index : SV_VertexID) {
    Corner corner = {float4(float2(index & 1, index >> 1) * 4 - 1, 0, 1), float2(0, index + 0.5), -1 - (int)index, index << 30};
    return corner;
}

float4 main(Corner corner) : SV_Target {
    return float4(GetAttributeAtVertex(corner.real, 0).y, GetAttributeAtVertex(corner.real, 2).y,
                  GetAttributeAtVertex(corner.with_sign, 1), GetAttributeAtVertex(corner.without, 2) >> 30);
}

//! expect colour 0.5 2.5 -2.0 2.0
