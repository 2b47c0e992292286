#include "waves.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4

void votes() {
    bool some = OWN(0, 1, 0, 1), always = given(1);
    LANES(WaveIsFirstLane(), 1, 0, 0, 0);
    LANES(WaveGetLaneIndex(), 0, 1, 2, 3);
    EXACT(WaveGetLaneCount() >= 4 && countbits(WaveGetLaneCount()) == 1, true);
    INTS(int4(WaveActiveAnyTrue(some), WaveActiveAnyTrue(!always), WaveActiveAllTrue(some), WaveActiveAllTrue(always)), 1, 0, 0, 1);
    UINTS(WaveActiveBallot(some), 10, 0, 0, 0);
    LANES(WaveActiveCountBits(some), 2, 2, 2, 2);
    LANES(WavePrefixCountBits(some), 0, 0, 1, 1);
    // Only the lanes that take a branch take part.
    if (some)
        INTS(int4(WaveActiveSum(thread), WaveReadLaneFirst(thread), WaveActiveCountBits(true), WaveActiveSum(1)), 4, 1, 2, 2);
}

void test() {
    votes();
    exchanges<bool>();
    signed_numbers<float>();
    signed_numbers<int>();
    unsigned_numbers<uint>(0x80000000);
    signed_numbers<min16float>();
    signed_numbers<min16int>();
    unsigned_numbers<min16uint>(0x8000);
    broadcast<bool>();
    broadcast<int>();
    broadcast<uint>();
    broadcast<min16int>();
    broadcast<min16uint>();
    bits<uint>(0x80000000);
    FLOATS(WaveActiveMax(float4(thread == 2 ? INF : 0, -INF, OWN(-1, -2, -3, -4), 0)), INF, -INF, -1, 0);
#ifndef DXC_FOR_VULKAN // DXC's are invalid for matrices
    int2x2 m = int2x2(1, -2, 3, 0) * OWN(1, 2, 3, 4);
    INTS(WaveActiveSum(m), 10, -20, 30, 0);
    INTS(WaveReadLaneAt(m, 2), 3, -6, 9, 0);
    INTS(WaveActiveAllEqual(m), 0, 0, 0, 1);
#endif
}
