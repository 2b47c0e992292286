#include "check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

void counting() {
    uint4 x = given(uint4(0, 0x00f0, 0x80000001, 0xffffffff));
    UINTS(countbits(x), 0, 4, 2, 32);
    UINTS(countbits((int4)x), 0, 4, 2, 32);
    UINTS(reversebits(x), 0, 0x0f000000, 0x80000001, 0xffffffff);
    INTS(reversebits(given(int4(1, -2, 0, 6))), 0x80000000, 0x7fffffff, 0, 0x60000000);
    INTS(firstbitlow(x), -1, 4, 0, 0);
    INTS(firstbitlow((int4)x), -1, 4, 0, 0);
    INTS(firstbithigh(x), -1, 7, 31, 31);
    // Of a negative number, the highest bit that is clear.
    INTS(firstbithigh((int4)x), -1, 7, 30, -1);
    // Other types become int.
    UINTS(uint4(countbits(given((min16int)-1)), countbits(given(7.9f)), countbits(given(1) > 0), 0), 32, 3, 1, 0);
    EXACT(reversebits(given((min16uint)2)), 0x40000000);
}

void casts() {
    float4 x = given(float4(1, -2, INF, 0.15625));
    UINTS(asuint(x), 0x3f800000, 0xc0000000, 0x7f800000, 0x3e200000);
    INTS(asint(x), 0x3f800000, -0x40000000, 0x7f800000, 0x3e200000);
    uint4 bits = given(uint4(0x3f800000, 0xc0000000, 0xff800000, 0));
    FLOATS(asfloat(bits), 1, -2, -INF, 0);
    FLOATS(asfloat(asint(bits)), 1, -2, -INF, 0);
    FLOATS(asfloat(x), 1, -2, INF, 0.15625);
    FLOATS(asfloat((uint2x2)bits), 1, -2, -INF, 0);
    UINTS(asuint(given(int4(-1, 0, 1, -2))), 0xffffffff, 0, 1, 0xfffffffe);
    UINTS(asuint(bits) >> 30, 0, 3, 3, 0);
    INTS(asint(asint(bits)) >> 30, 0, -1, -1, 0);
    UINTS(f32tof16(given(float4(1, -2.5, INF, 65504))), 0x3c00, 0xc100, 0x7c00, 0x7bff);
    // The upper half of the word is ignored.
    FLOATS(f16tof32(given(uint4(0xabcd3c00, 0xc100, 0xfc00, 0x0400))), 1, -2.5, -INF, 1.0 / 16384);
    EXACT(isnan(f16tof32(given(0x7e00u))), true);
    INTS(D3DCOLORtoUBYTE4(given(float4(1, 0.5, 0, -0.25))), 0, 127, 255, -63);
}

void bytes() {
    uint word = given(0x80ff7f01u);
    INTS(unpack_s8s32(word), 1, 127, -1, -128);
    UINTS(unpack_u8u32(word), 1, 127, 255, 128);
    int4 x = given(int4(300, -300, 5, -1));
    UINTS(uint4(pack_s8(x), pack_u8(x), pack_s8((uint4)x), pack_u8((uint4)x)), 0xff05d42c, 0xff05d42c, 0xff05d42c, 0xff05d42c);
    UINTS(uint4(pack_clamp_s8(x), pack_clamp_u8(x), 0, 0), 0xff05807f, 0x000500ff, 0, 0);
    EXACT(dot4add_u8packed(word, given(0x02ff0103u), given(0xffffffffu)), 65410u);
    EXACT(dot4add_i8packed(word, given(0x02ff0103u), given(-5)), -130);
    // Bytes that are 0 in the reference do not count.
#ifndef DXC_FOR_VULKAN // DXC takes the bytes as signed
    UINTS(msad4(given(0x00000a05u), uint2(word, given(0xf0u)), given(uint4(0, 1, 2, 3))), 121, 368, 370, 356);
#endif
#ifndef DXC_FOR_VULKAN // DXC lacks it
    UINTS(AddUint64(given(uint4(0xffffffff, 1, 5, 0xffffffff)), given(uint4(2, 3, 6, 1))), 1, 5, 11, 0);
    UINTS(AddUint64(uint2(word, 0), uint2(word, 0)).xyxy, 0x01fefe02, 1, 0x01fefe02, 1);
#endif
}

void test() {
    counting();
    casts();
    bytes();
}
