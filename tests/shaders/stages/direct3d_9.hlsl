//! only dxil
//! flags -Gec
//! vertex vertex_main
//! fragment pixel_main
//! target colour rg32f 2x1
//! target depth d32f 2x1 1.0*2
float gain; //! buffer $Globals 3.0

float4 vertex_main(uint vertex : SV_VertexID) : POSITION {
    return float4((vertex & 1) * 4 - 1.0, (vertex & 2) * 2 - 1.0, 0, 1);
}

float2 pixel_main(float4 where : VPOS, out float depth : DEPTH) : COLOR0 {
    gain += where.x;
    depth = 0.25;
    return float2(where.x, gain);
}

//! expect colour 0.5 3.5 1.5 4.5
//! expect depth 0.25 0.25
