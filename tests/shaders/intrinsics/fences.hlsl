// The barriers that do not wait. Their scopes and memory semantics are spelled out, since no result shows them.
RWStructuredBuffer<uint> slots;
groupshared uint slot;

[numthreads(2, 1, 1)]
void main(uint index : SV_GroupIndex) {
    slot = index;
    GroupMemoryBarrier();
    slots[0] = slot;
    DeviceMemoryBarrier();
    slot = slots[1];
    AllMemoryBarrier();
    slots[2] = slot;
}

//! code 1 OpMemoryBarrier %uint_2 %uint_264
//! code 1 OpMemoryBarrier %uint_1 %uint_2120
//! code 1 OpMemoryBarrier %uint_1 %uint_2376
//! dxil: code 1 @dx.op.barrier(i32 80, i32 8)
//! dxil: code 1 @dx.op.barrier(i32 80, i32 2)
//! dxil: code 1 @dx.op.barrier(i32 80, i32 10)
