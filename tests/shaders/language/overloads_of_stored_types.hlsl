//! flags -enable-16bit-types
RWStructuredBuffer<uint> output; //! buffer output 0*20
RWBuffer<uint8_t4_packed> bytes; //! buffer bytes r32u 0x04030201
RWBuffer<int8_t4_packed> signs;  //! buffer signs r32u 0xff

uint packed(uint value) { return 1; }
uint packed(int8_t4_packed value) { return 2; }
uint packed(uint8_t4_packed value) { return 3; }
uint real(half value) { return 1; }
uint real(min10float value) { return 2; }
uint real(min16float value) { return 3; }
uint whole(int16_t value) { return 1; }
uint whole(min12int value) { return 2; }
uint wider(int16_t value) { return 1; }
uint wider(int value) { return 2; }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    int8_t4_packed with_signs = signs[0];
    uint8_t4_packed without = bytes[0];
    min10float small = zero + 1.5;
    min12int few = zero - 3;
    output[0] = packed(with_signs);
    output[1] = packed(without);
    output[2] = packed(with_signs + without);
    output[3] = packed(with_signs + 1);
    output[4] = packed(pack_s8(zero.xxxx));
    output[5] = packed(pack_u8(zero.xxxx));
    output[6] = packed(pack_clamp_s8((int4)zero));
    output[7] = packed(pack_clamp_u8((int4)zero));
    output[8] = real(small * 2);
    output[9] = real(small + (half)1);
    output[10] = whole(few + few);
    output[11] = whole(few + (int16_t)1);
    output[12] = wider(few);
    output[13] = unpack_u8u32(without).z;
    output[14] = unpack_s8s32(with_signs).x;
    output[15] = without >> 24;
    output[16] = small * 2;
    output[17] = few;
    output[18] = min(with_signs, with_signs) / 2 * 2; // as a float
    output[19] = firstbithigh((int8_t4_packed)(zero - 1));
}
//! expect output 2 3 1 1 2 3 2 3 2 1 2 1 2 3 -1 4 3 -3 255 -1
