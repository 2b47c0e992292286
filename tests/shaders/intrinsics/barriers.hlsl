//! models 6.8
//! spirv: flags -fspv-target-env=vulkan1.3
#define THREADS 16
#define NOTHING_FOLDS
#include "check.hlsli"
//! buffer ones 1
//! buffer report -1*16
//! expect report 0*16
globallycoherent RWStructuredBuffer<uint> slots; //! buffer slots 0*16
groupshared uint shared_slots[THREADS];

// Each thread reads what one in another wave wrote before the barrier.
#define PASS_THROUGH(memory, barrier)                            \
    memory[thread] = thread + __LINE__;                          \
    barrier;                                                     \
    EXACT(memory[15 - thread], 15 - thread + __LINE__);          \
    barrier

void test() {
    PASS_THROUGH(shared_slots, GroupMemoryBarrierWithGroupSync());
    PASS_THROUGH(slots, DeviceMemoryBarrierWithGroupSync());
    PASS_THROUGH(shared_slots, AllMemoryBarrierWithGroupSync());
    PASS_THROUGH(shared_slots, Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC));
    PASS_THROUGH(slots, Barrier(UAV_MEMORY, DEVICE_SCOPE | GROUP_SYNC));
#ifndef DXC_FOR_VULKAN // DXC's also orders the outputs, which a compute shader has not
    PASS_THROUGH(slots, Barrier(slots, GROUP_SCOPE | GROUP_SYNC));
#endif
}
