//! vertex
Texture2D heights;
SamplerState smooth;

float4 main(float2 place : PLACE) : SV_Position {
    return heights.Sample(smooth, place); //! error needs derivatives
}
