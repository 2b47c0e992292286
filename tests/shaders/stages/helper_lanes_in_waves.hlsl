// One pixel is drawn, and the other three of its quad are helpers.
//! fragment
//! target colour r32u 1x1
//! models 6.7
[WaveOpsIncludeHelperLanes] uint main() : SV_Target { return WaveActiveCountBits(true); }

//! dxil: expect colour 4
//! spirv: reflection "fragment"
