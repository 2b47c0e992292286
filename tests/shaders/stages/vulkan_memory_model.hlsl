//! only spirv
//! flags -fspv-use-vulkan-memory-model
globallycoherent RWStructuredBuffer<uint> result; //! buffer result 0*3
cbuffer Addresses { uint64_t address; };          //! buffer Addresses &input
RWStructuredBuffer<uint> input;                   //! buffer input 20

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
    result[i] = i + vk::RawBufferLoad<uint>(address) + input[0];
    AllMemoryBarrierWithGroupSync();
    InterlockedAdd(result[2], result[1 - i]);
}

//! expect result 40 41 81
//! code 1 OpMemoryModel PhysicalStorageBuffer64 Vulkan
//! code MakePointerAvailable
//! code 0 Coherent
