//! fragment main
//! target colour 2x2
//! flags -enable-16bit-types
#include "waves.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4

void test() { derivatives<float16_t>(); }
