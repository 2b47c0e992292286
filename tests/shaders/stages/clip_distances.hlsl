//! vertex vertex_main
//! fragment pixel_main
//! target colour r32f 4x1 9.0*4
struct Varyings { float4 position : SV_Position; float second : SV_ClipDistance1; float2 first : SV_ClipDistance0; };

Varyings vertex_main(uint vertex : SV_VertexID) {
    float2 position = float2(vertex & 1, vertex >> 1) * 4 - 1;
    Varyings result = {float4(position, 0, 1), position.x, float2(1, 0.5 - position.x)};
    return result;
}

float pixel_main() : SV_Target { return 1; }

//! expect colour 9.0 9.0 1.0 9.0
