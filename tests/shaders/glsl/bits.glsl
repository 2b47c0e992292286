#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Inputs { uint pattern, ones, zero; int negative; vec4 color; };
layout(binding = 1) buffer Words { uint words[]; };
layout(binding = 2) buffer Floats { vec4 floats[]; };
//! buffer Inputs 0x89abcdef 0xffffffff 0 -7  -2.0 -0.25 0.75 3.0
//! buffer Words 0*31
//! buffer Floats 0*16

uint next = 0;
void put(uint word) { words[next++] = word; }

void main() {
    int none = int(zero), all = 32 + none;
    put(bitfieldExtract(pattern, 4 + none, 8));
    put(bitfieldExtract(int(pattern), 4 + none, 8));
    put(bitfieldExtract(pattern, none, all));
    put(bitfieldExtract(pattern, all, none));
    put(bitfieldInsert(pattern, 0x12, 8 + none, 8));
    put(bitfieldInsert(ones, pattern, none, all));
    put(bitfieldReverse(pattern));
    put(bitCount(pattern));
    put(findLSB(pattern << 3));
    put(findLSB(zero));
    put(findMSB(pattern));
    put(findMSB(negative));
    put(findMSB(int(ones)));

    uint high, low;
    put(uaddCarry(pattern, pattern, high));
    put(high);
    put(usubBorrow(pattern, ones, high));
    put(high);
    umulExtended(pattern, ones, high, low);
    put(high);
    put(low);
    int signed_high, signed_low;
    imulExtended(int(pattern), negative, signed_high, signed_low);
    put(signed_high);
    put(signed_low);
    put(abs(negative));
    put(sign(negative) + 2 * sign(-negative) + sign(none));
    put(clamp(negative, -3, 5));
    put(clamp(pattern, 3u, 5u));
    put(-negative % 4);

    put(packUnorm4x8(color));
    put(packSnorm4x8(color));
    put(packUnorm2x16(color.zw));
    put(packSnorm2x16(color.xy));
    put(packHalf2x16(color.xy));
    floats[0] = unpackUnorm4x8(pattern);
    floats[1] = unpackSnorm4x8(pattern & 0xff7f0000 | 0x4080);
    floats[2] = vec4(unpackUnorm2x16(pattern), unpackSnorm2x16(pattern));
    floats[3] = vec4(unpackHalf2x16(0xc0003400 + zero), 0, 0);
}

//! expect Words 0xde -34 0x89abcdef 0 0x89ab12ef 0x89abcdef 0xf7b3d591 20 3 -1 31 2 -1
//!              0x13579bde 1 0x89abcdf0 1 0x89abcdee 0x76543211 3 0x3c4d5e77 7 1 -3 5 3
//!              0xffbf0000 0x7f5fe081 0xffffbfff 0xe0008001 0xb400c000
//! expect Floats 0.9372549 0.8039216 0.6705882 0.5372549  -1.0 0.5039370 0.3385827 -0.9370079
//!               0.8044404 0.5377737 -0.3911557 -0.9244972  0.25 -2.0 0.0 0.0
