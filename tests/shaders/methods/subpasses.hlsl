//! only spirv
//! fragment
//! target colour 2x1
[[vk::input_attachment_index(0)]] SubpassInput<float2> earlier; //! image earlier rg32f 2x1 1.0 -2.0 3.0 inf
[[vk::input_attachment_index(1)]] SubpassInput<int> numbers;    //! image numbers r32i 2x1 -5 6

float4 main() : SV_Target { return float4(earlier.SubpassLoad(), numbers.SubpassLoad(), 0); }

//! expect colour 1.0 -2.0 -5.0 0.0  3.0 inf 6.0 0.0
