//! flags -enable-16bit-types
#include "waves.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4

void test() {
    partitions<float16_t>();
    partitions<double>();
    partitioned_bits<int16_t>();
    partitioned_bits<uint16_t>();
    partitioned_bits<int64_t>();
    partitioned_bits<uint64_t>();
}
