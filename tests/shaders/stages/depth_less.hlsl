//! vertex vertex_main
//! fragment pixel_main
//! target colour r32f 1x1
//! target depth d32f 1x1 1.0
float4 vertex_main(uint vertex : SV_VertexID) : SV_Position {
    return float4((vertex & 1) * 4 - 1.0, (vertex & 2) * 2 - 1.0, 0.5, 1);
}

float pixel_main(out float depth : SV_DepthLessEqual) : SV_Target {
    depth = 0.25;
    return 1;
}

//! expect depth 0.25
//! code 1 DepthLess
