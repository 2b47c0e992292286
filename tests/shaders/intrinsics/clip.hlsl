// A pixel is discarded if any component is negative.
//! fragment
//! target colour r32f 4x2 9.0*8
StructuredBuffer<float> values; //! buffer values -1.0 0.0 -inf -0.0  nan inf 2.0 -1e-30

float main(float4 position : SV_Position) : SV_Target {
    float value = values[(uint)position.x + 4 * (uint)position.y];
    if (position.y < 1)
        clip(value);
    else
        clip(float2x2(1, 0, value, 1));
    return 1;
}

//! expect colour 9.0 1.0 9.0 1.0  1.0 1.0 1.0 9.0
