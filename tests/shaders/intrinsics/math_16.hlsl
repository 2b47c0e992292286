//! flags -enable-16bit-types
#define TOLERANCE 2e-2
#if defined(REFERENCE_COMPILER) && defined(__spirv__) // DXC's sign is invalid for these integers
#define sign(x) (int4((x) > 0) - int4((x) < 0))
#endif
#include "math.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

void test() {
    short_floats<float16_t4>();
    any_floats<float16_t4>();
    geometry<float16_t>();
    products<float16_t>();
    products<int16_t>();
    products<uint16_t>();
    choices<float16_t4>();
    choices<int16_t4>();
    choices<uint16_t4>();
    signed_integers<int16_t4>(-32768);
    unsigned_integers<uint16_t4>(0x8000);
}
