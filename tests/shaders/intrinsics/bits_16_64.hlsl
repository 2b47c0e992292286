//! flags -enable-16bit-types
#include "check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

void short_numbers() {
    uint16_t4 x = given(uint16_t4(0, 0x00f0, 0x8001, 0xffff));
    UINTS(countbits(x), 0, 4, 2, 16);
    UINTS(countbits((int16_t4)x), 0, 4, 2, 16);
    UINTS(reversebits(x), 0, 0x0f00, 0x8001, 0xffff);
    float16_t4 halves = given(float16_t4(1, -2.5, INF, 0));
    UINTS(asuint16(halves), 0x3c00, 0xc100, 0x7c00, 0);
    INTS(asint16(halves), 0x3c00, -0x3f00, 0x7c00, 0);
    FLOATS(asfloat16(given(uint16_t4(0x3c00, 0xc100, 0xfc00, 0))), 1, -2.5, -INF, 0);
    FLOATS(asfloat16(given(int16_t4(0x3c00, -0x3f00, 0x7c00, 0))), 1, -2.5, INF, 0);
    FLOATS(asfloat16(halves), 1, -2.5, INF, 0);
    INTS(asint16(asint16(x)), 0, 0xf0, -0x7fff, -1);
    UINTS(asuint16(asuint16((int16_t4)x)), 0, 0xf0, 0x8001, 0xffff);
    EXACT(dot2add(halves.xy, given(float16_t2(3, 4)), given(0.25f)), -6.75f);

    uint word = given(0x80ff7f01u);
    INTS(unpack_s8s16(word), 1, 127, -1, -128);
    UINTS(unpack_u8u16(word), 1, 127, 255, 128);
    int16_t4 y = given(int16_t4(300, -300, 5, -1));
    UINTS(uint4(pack_s8(y), pack_u8(y), pack_s8((uint16_t4)y), pack_u8((uint16_t4)y)), 0xff05d42c, 0xff05d42c, 0xff05d42c, 0xff05d42c);
    UINTS(uint4(pack_clamp_s8(y), pack_clamp_u8(y), 0, 0), 0xff05807f, 0x000500ff, 0, 0);
#ifndef DXC_FOR_VULKAN // DXC's is invalid
    INTS(reversebits(y), 0x3480, 0x2b7f, -0x6000, -1);
#endif
}

void long_numbers() {
    uint64_t4 x = given(uint64_t4(0, 0x1100000030ull, 0x8000000000000001ull, ~0ull));
    UINTS(countbits(x), 0, 4, 2, 64);
    UINTS(countbits((int64_t4)x), 0, 4, 2, 64);
    EXACT(reversebits(x), uint64_t4(0, 0x0c00000088000000ull, 0x8000000000000001ull, ~0ull));
    EXACT(reversebits((int64_t)x.y), 0x0c00000088000000ll);
    EXACT(asdouble(given(0u), given(0xc0040000u)), -2.5L);
    EXACT(asdouble(given(uint2(1, 0)), given(uint2(0x43300000, 0))).xyxy, double2(4503599627370497.0L, 0).xyxy);
    uint2 low, high;
    asuint(given(double2(-2.5L, 4503599627370497.0L)), low, high);
    UINTS(uint4(low, high), 0, 1, 0xc0040000, 0x43300000);
}

void test() {
    short_numbers();
    long_numbers();
}
