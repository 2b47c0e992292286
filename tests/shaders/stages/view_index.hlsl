//! vertex vertex_main
//! fragment pixel_main
//! target colour rg32u 1x1
//! models 6.1 6.8
float4 vertex_main(uint vertex : SV_VertexID, uint view : SV_ViewID, out uint seen : SEEN) : SV_Position {
    seen = view + 7;
    return float4((vertex & 1) * 4 - 1.0, (vertex & 2) * 2 - 1.0, 0, 1);
}

uint2 pixel_main(float4 position : SV_Position, uint seen : SEEN, uint view : SV_ViewID) : SV_Target {
    return uint2(seen, view + 8);
}

//! expect colour 7 8
//! code 2 BuiltIn ViewIndex
//! dxil: code 2 call i32 @dx.op.viewID
