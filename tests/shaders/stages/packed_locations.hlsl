//! flags -pack-optimized
//! vertex vertex_main
//! fragment pixel_main
//! target first 1x1
//! target second 1x1
struct Varyings {
    float4 position : SV_Position;
    float3 wide : A;
    float2 pairs[2] : B;
    float single : C;
    float2x2 last : D;
};

Varyings vertex_main(uint vertex : SV_VertexID) {
    Varyings result = {float4((vertex & 1) * 4 - 1.0, (vertex & 2) * 2 - 1.0, 0, 1), 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 10};
    return result;
}

float4 pixel_main(Varyings input, out float4 second : SV_Target1) : SV_Target0 {
    second = float4(input.pairs[0].y, input.pairs[1].x, input.last._m00_m11);
    return float4(input.wide, input.single);
}

//! expect first 1.0 2.0 3.0 8.0
//! expect second 5.0 6.0 9.0 10.0
//! code %out_var_C Location 0 OpDecorate %out_var_C Component 3
//! code %out_var_D Location 1 OpDecorate %out_var_D Component 2
//! code %out_var_D1 Location 2 OpDecorate %out_var_D1 Component 2
