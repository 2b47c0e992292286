// No semantic is left, and the buffer's type still needs the extension for strings.
//! only spirv
//! flags -fspv-reflect -fspv-target-env=vulkan1.1
RWByteAddressBuffer result;

[numthreads(1, 1, 1)]
void main(uint3 unused : SV_DispatchThreadID) { result.Store(0, 1); }

//! code 1 OpExtension "SPV_GOOGLE_hlsl_functionality1"
