#define NOTHING_FOLDS
#include "check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
RWStructuredBuffer<float> numbers; //! buffer numbers 1.5 1.5
RWByteAddressBuffer bytes;         //! buffer bytes 1.5 1.5
groupshared float shared_number;

// Bits are compared, so that -0 is not 0.
#define COMPARISONS(on, at)                                               \
    on InterlockedCompareStoreFloatBitwise(at, given(-INF), -0.0f);       \
    on InterlockedCompareStoreFloatBitwise(at, given(0.0f), 8);           \
    on InterlockedCompareExchangeFloatBitwise(at, -0.0f, 2.5, old);       \
    EXACT(asuint(old), 0x80000000u);                                      \
    on InterlockedCompareExchangeFloatBitwise(at, 0, 0, old);             \
    EXACT(old, 2.5f)

void test() {
    float old;
    InterlockedExchange(numbers[one], given(-INF), old);
    EXACT(old, 1.5f);
    shared_number = 3;
    InterlockedExchange(shared_number, given(-INF), old);
    FLOATS(float4(old, shared_number, numbers[0], numbers[1]), 3, -INF, 1.5, -INF);
#ifndef DXC_FOR_VULKAN // DXC lacks these
    bytes.InterlockedExchangeFloat(4, given(-INF), old);
    EXACT(old, 1.5f);
    COMPARISONS(bytes., 4);
#endif
#ifndef __spirv__
    COMPARISONS(, numbers[one]);
    COMPARISONS(, shared_number);
#endif
}
