#include "waves.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4

void test() {
    partitions<float>();
    partitions<min16float>();
    partitions<min16int>();
    partitions<min16uint>();
    partitioned_bits<int>();
    partitioned_bits<uint>();
    LANES(WaveMatch(int2(OWN(1, 1, 1, 2), OWN(3, 4, 3, 3))).x, 5, 2, 5, 8);
#ifndef DXC_FOR_VULKAN // DXC lacks it
    LANES(WaveMultiPrefixCountBits(OWN(1, 1, 1, 0), uint4(OWN(13, 2, 13, 13), 0, 0, 0)), 0, 0, 1, 2);
#endif
}
