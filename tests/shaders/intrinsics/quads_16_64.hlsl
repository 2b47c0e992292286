//! flags -enable-16bit-types
#include "waves.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4

void test() {
    quads<float16_t>();
    quads<int16_t>();
    quads<uint16_t>();
    quads<double>();
    quads<int64_t>();
    quads<uint64_t>();
}
