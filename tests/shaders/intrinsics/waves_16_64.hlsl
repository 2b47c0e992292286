//! flags -enable-16bit-types
#include "waves.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4

void test() {
    signed_numbers<float16_t>();
    signed_numbers<int16_t>();
    unsigned_numbers<uint16_t>(0x8000);
    signed_numbers<double>();
    signed_numbers<int64_t>();
    unsigned_numbers<uint64_t>(0x8000000000000000ull);
    broadcast<float16_t>();
    broadcast<int16_t>();
    broadcast<uint16_t>();
    broadcast<double>();
    broadcast<int64_t>();
    broadcast<uint64_t>();
    bits<uint64_t>(0x8000000000000000ull);
}
