// For Vulkan, DXC ignores the attribute.
//! models 6.6 6.8
RWStructuredBuffer<uint> result; //! buffer result 0

#if __SHADER_TARGET_MINOR >= 8
[WaveSize(4, 32, 16)]
#else
[WaveSize(16)]
#endif
[numthreads(32, 1, 1)]
void main() { result[0] = WaveGetLaneCount(); }

//! expect result _|16
