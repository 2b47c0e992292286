// The depth is written before the shader runs, so a pixel that is discarded keeps it.
//! vertex vertex_main
//! fragment pixel_main
//! target colour r32f 1x1 9.0
//! target depth d32f 1x1 1.0
float4 vertex_main(uint vertex : SV_VertexID) : SV_Position {
    return float4((vertex & 1) * 4 - 1.0, (vertex & 2) * 2 - 1.0, 0.5, 1);
}

[earlydepthstencil] float pixel_main(float4 position : SV_Position) : SV_Target {
    clip(-position.x);
    return 1;
}

//! expect colour 9.0
//! expect depth 0.5|_
//! dxil: code 1 !{i32 0, i64 8}
