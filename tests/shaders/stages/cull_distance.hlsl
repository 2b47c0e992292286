// The first instance is wholly on the wrong side. The second is only partly so, and is drawn whole.
//! vertex vertex_main
//! fragment pixel_main
//! draw 4 strip instances 2
//! target colour r32f 2x1 9.0*2
float4 vertex_main(uint vertex : SV_VertexID, uint instance : SV_InstanceID, out float2 distances : SV_CullDistance)
    : SV_Position {
    distances = float2(1, instance && (vertex == 1 || vertex == 2) ? 0.01 : -1);
    return float4(instance + (vertex & 1) - 1.0, (vertex & 2) - 1.0, 0, 1);
}

float pixel_main() : SV_Target { return 5; }

//! expect colour 9.0 5.0
