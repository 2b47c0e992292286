// Each triangle covers one pixel, and they wind in opposite directions.
//! vertex vertex_main
//! fragment pixel_main
//! draw 6
//! attribute 0 rg32f -1.0 -2.0  0.0 0.0  -1.0 2.0    1.0 -2.0  0.0 0.0  1.0 2.0
//! target colour rgba32u 2x1
RWStructuredBuffer<uint> front_count; //! buffer front_count 0

float4 vertex_main(float2 position : POSITION) : SV_Position { return float4(position, 0, 1); }

uint4 pixel_main(float4 position : SV_Position, bool is_front : SV_IsFrontFace, uint primitive : SV_PrimitiveID,
                 uint sample_index : SV_SampleIndex, uint coverage : SV_Coverage) : SV_Target {
    InterlockedAdd(front_count[0], is_front);
    return uint4(position.x, primitive, sample_index, coverage);
}

//! expect colour 0 0 0 1  1 1 0 1
//! expect front_count 1
