//! dxil: models 6.0 6.6
#include "atomics.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
struct Pair { int with_sign; uint2 without; };
RWStructuredBuffer<Pair> pairs;   //! buffer pairs 0*8
RWBuffer<int> texels;             //! buffer texels r32i 0 0
RWTexture2DArray<uint> image;     //! image image r32u 2x1 layers 2
RWByteAddressBuffer bytes;        //! buffer bytes 0*4
groupshared int shared_int;
groupshared uint shared_uints[2];

// The destination gives the sign, and for a byte address buffer the value does. A literal has a sign only if it is
// negated, and any other sort of number is taken as an int.
void signs() {
    bytes.Store4(0, uint4(0xffffffff, 5, 5, 5));
    bytes.InterlockedMin(0, 7);
    bytes.InterlockedMax(4, 0xffffffff);
    bytes.InterlockedMax(8, -1);
    bytes.InterlockedMin(12, given(-2.0f));
    UINTS(bytes.Load4(0), 7, 0xffffffff, 5, 0xfffffffe);
    bytes.InterlockedMax(8, ~0);
    EXACT(bytes.Load(8), 0xffffffffu);
    shared_uints[0] = 5;
    InterlockedMax(shared_uints[0], -1);
    shared_int = 5;
    InterlockedMin(shared_int, given(0xfffffffeu));
    UINTS(uint2(shared_uints[0], shared_int).xyxy, 0xffffffff, 0xfffffffe, 0xffffffff, 0xfffffffe);
}

void test() {
    SIGNED_32(, pairs[one].with_sign)
    UNSIGNED_32(, pairs[0].without.y)
    SIGNED_32(, texels[one])
    UNSIGNED_32(, image[uint3(one, 0, one)])
    SIGNED_32(, shared_int)
    UNSIGNED_32(, shared_uints[one])
    SIGNED_32(bytes., 4 * one)
    UNSIGNED_32(bytes., 8)
    signs();
}
