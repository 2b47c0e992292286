//! flags -enable-16bit-types
//! spirv: flags --beyond-dxc
#include "check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

void test() {
    uint16_t4 x = given(uint16_t4(0, 0x00f0, 0x8001, 0xffff));
    INTS(firstbitlow(x), -1, 4, 0, 0);
    INTS(firstbitlow((int16_t4)x), -1, 4, 0, 0);
    INTS(firstbithigh(x), -1, 7, 15, 15);
    INTS(firstbithigh((int16_t4)x), -1, 7, 14, -1);
    uint64_t4 y = given(uint64_t4(0, 0x1100000000ull, 0x30, 0xfffffffe00000000ull));
    INTS(firstbitlow(y), -1, 32, 4, 33);
    INTS(firstbitlow((int64_t4)y), -1, 32, 4, 33);
    INTS(firstbithigh(y), -1, 36, 5, 63);
    INTS(firstbithigh((int64_t4)y), -1, 36, 5, 32);
}
