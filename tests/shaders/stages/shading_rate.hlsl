//! vertex vertex_main
//! fragment pixel_main
//! target colour r32u 1x1
//! models 6.4 6.8
float4 vertex_main(uint vertex : SV_VertexID, out uint rate : SV_ShadingRate) : SV_Position {
    rate = 0;
    return float4((vertex & 1) * 4 - 1.0, (vertex & 2) * 2 - 1.0, 0, 1);
}

uint pixel_main(uint rate : SV_ShadingRate, float4 position : SV_Position) : SV_Target { return rate + 3; }

//! expect colour 3
//! code 1 BuiltIn PrimitiveShadingRateKHR
//! code 1 BuiltIn ShadingRateKHR
