StructuredBuffer<uint> given;    //! buffer given 0x00f0 0x80ff7f01 0
RWStructuredBuffer<uint> result; //! buffer result 0*14

[numthreads(1, 1, 1)]
void main() {
    uint small = given[0], bytes = given[1];
    result[0] = countbits(bytes);
    result[1] = reversebits(small);
    result[2] = firstbithigh(small) * 100 + firstbitlow(small);
    result[3] = firstbithigh(-(int)small);
    result[4] = firstbitlow(given[2]);
    result[5] = f32tof16(f16tof32(0x3c00 + small) * 2);
    result[6] = asuint(asfloat(0x3f800000 + given[2]) * 2);
    result[7] = unpack_s8s32(bytes).z + unpack_u8u32(bytes).w;
    result[8] = pack_clamp_s8(int4(small, -(int)small, 1, -1));
    result[9] = dot4add_u8packed(bytes, 0x01010101, 1);
    result[10] = msad4(0x00000a05, uint2(bytes, small), 0).y;
    result[11] = AddUint64(uint2(bytes, 1), uint2(bytes, 1)).y;
    result[12] = countbits((uint64_t)bytes << 20);
    result[13] = D3DCOLORtoUBYTE4(float4(1, 0, given[2], 0)).z;
}

//! expect result 17 0x0f000000 704 7 0xffffffff 0x40f0 0x40000000 127 0xff01807f 512 367 3 17 255
