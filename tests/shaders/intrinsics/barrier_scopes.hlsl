// The scopes and memory semantics of the barriers that wait, of Barrier, and of atomic operations. No result shows them.
//! models 6.8
//! spirv: flags -fspv-target-env=vulkan1.3
RWStructuredBuffer<uint> slots;
groupshared uint slot;

[numthreads(2, 1, 1)]
void main() {
    InterlockedAdd(slot, 5);
    GroupMemoryBarrierWithGroupSync();
    InterlockedOr(slots[0], 6);
    DeviceMemoryBarrierWithGroupSync();
    slots[1] = slot;
    AllMemoryBarrierWithGroupSync();
    slot = slots[2];
    Barrier(UAV_MEMORY, GROUP_SCOPE | GROUP_SYNC);
    slots[3] = slot;
    Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE);
    slot = slots[4];
    Barrier(ALL_MEMORY, DEVICE_SCOPE);
}

//! code 1 %slot %uint_2 %uint_0 %uint_5
//! code 1 %uint_1 %uint_0 %uint_6
//! code 1 OpControlBarrier %uint_2 %uint_2 %uint_264
//! code 1 OpControlBarrier %uint_2 %uint_1 %uint_2120
//! code 1 OpControlBarrier %uint_2 %uint_1 %uint_2376
//! code 1 OpControlBarrier %uint_2 %uint_2 %uint_2120
//! code 1 OpMemoryBarrier %uint_2 %uint_264
//! code 1 OpMemoryBarrier %uint_1 %uint_2376
//! dxil: code 1 (i32 244, i32 1, i32 3)
//! dxil: code 1 (i32 244, i32 2, i32 2)
//! dxil: code 1 (i32 244, i32 15, i32 4)
