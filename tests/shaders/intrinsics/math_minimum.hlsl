#define MINIMUM
#define TOLERANCE 2e-2
#include "math.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

void test() {
    short_floats<min16float4>();
    any_floats<min16float4>();
    geometry<min16float>();
    products<min16float>();
    products<min16int>();
    products<min16uint>();
    choices<min16float4>();
    choices<min16int4>();
    choices<min16uint4>();
    signed_integers<min16int4>(-32768);
    unsigned_integers<min16uint4>(0x8000);
}
