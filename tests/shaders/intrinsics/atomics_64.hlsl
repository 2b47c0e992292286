#include "atomics.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
RWStructuredBuffer<int64_t> with_sign; //! buffer with_sign 0l*2
RWStructuredBuffer<uint64_t> without;  //! buffer without 0l*2
groupshared int64_t shared_number;
groupshared uint shared_word;
#ifndef __spirv__
RWTexture2D<uint64_t> image;           //! dxil: image image r64u 2x1
RWByteAddressBuffer bytes;             //! dxil: buffer bytes 0l*2
#endif

void test() {
    SIGNED_64(, with_sign[one], )
    UNSIGNED_64(, without[one], )
    SIGNED_64(, shared_number, )
    int64_t wide;
    shared_word = 0xfffffff0;
    InterlockedAdd(shared_word, 1, wide);
#ifdef __spirv__
    EXACT(wide, 0xfffffff0ll);
#else
    EXACT(wide, -16ll);
    UNSIGNED_64(, image[uint2(one, 0)], )
    SIGNED_64(bytes., 8 * one, 64)
    UNSIGNED_64(bytes., 0, 64)
    // Unless the value is a uint64_t, the comparison is signed.
    bytes.InterlockedMax64(0, given(7u));
    EXACT(bytes.Load<uint64_t>(0), 7ull);
#endif
}
