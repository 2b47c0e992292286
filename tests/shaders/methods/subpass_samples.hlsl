//! only spirv
//! fragment
//! target colour r32u 1x1
[[vk::input_attachment_index(0)]] SubpassInputMS<uint> samples; //! image samples r32u 1x1 samples 4 0x80000007

uint main() : SV_Target { return samples.SubpassLoad(3); }

//! expect colour 0x80000007
