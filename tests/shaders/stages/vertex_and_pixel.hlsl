//! vertex vertex_main
//! fragment pixel_main
//! attribute 0 rg32f -1.0 -1.0 3.0 -1.0 -1.0 3.0
//! target first 2x1
//! target second r32u 2x1
struct Inner { nointerpolation uint id : ID; bool flag : FLAG; };
struct Varyings {
    float4 position : SV_Position;
    float2x2 table : TABLE;
    Inner inner;
    float across : TEXCOORD3;
};

Varyings vertex_main(float2 position : POSITION, uint vertex : SV_VertexID) {
    Varyings result = {float4(position, 0, 1), float2x2(1, 2, 3, 4), vertex + 40, true, position.x};
    return result;
}

float4 pixel_main(Varyings input, out uint id : SV_Target1) : SV_Target0 {
    id = input.inner.id + input.inner.flag;
    return float4(input.position.x, input.table[1][0], input.across, ddx(input.across));
}

//! expect first 0.5 3.0 -0.5 1.0  1.5 3.0 0.5 1.0
//! expect second 41 41
