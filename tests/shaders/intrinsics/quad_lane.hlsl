// Before Vulkan 1.2 a quad's lane must be a constant, so any other is read from the whole wave.
// DXC's output is invalid, so a flag in Kiln's spelling keeps it out of this test.
//! only spirv
//! flags -fspv-target-env=vulkan1.1 --beyond-dxc
//! fragment
uint main(nointerpolation uint2 given : GIVEN) : SV_Target { return QuadReadLaneAt(given.x, given.y); }

//! code 1 OpGroupNonUniformShuffle
//! code 1 OpBitFieldInsert
//! code %uint_0 %uint_2
//! code 0 OpGroupNonUniformQuadBroadcast
