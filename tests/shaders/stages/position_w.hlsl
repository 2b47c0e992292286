// Direct3D gives a pixel its W, and Vulkan the reciprocal unless it is told otherwise.
//! vertex vertex_main
//! fragment pixel_main
//! spirv: flags -fvk-use-dx-position-w
//! target colour rgba32f 1x1
float4 vertex_main(uint vertex : SV_VertexID) : SV_Position {
    return float4((vertex & 1) * 4 - 1.0, (vertex & 2) * 2 - 1.0, 0.25, 1) * 4;
}

float4 pixel_main(float4 position : SV_Position) : SV_Target { return position; }

//! expect colour 0.5 0.5 0.25 4.0
