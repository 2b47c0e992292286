// Sums and products that are rewritten for DXIL, shifts and comparisons that are for both targets, and those that must not be.
StructuredBuffer<float4> input;    //! buffer input 1.0 2.0 3.0 4.0  8.0 6.0 4.0 2.0  0.0 3.0 4.0 0.5  2.75 -1.5 0.0 16.0
StructuredBuffer<uint> words;      //! buffer words 0x12345678 5
RWStructuredBuffer<float4> output; //! buffer output 0*48
RWStructuredBuffer<int> numbers;   //! buffer numbers 0*14

[numthreads(1, 1, 1)]
void main() {
    float4 a = input[0], b = input[1], c = input[2], d = input[3];
    output[0] = (a * 3 - 1) * 0.5 + 0.5;
    output[1] = (a + b) * 0.25 * 0.5 + (a + c) * 0.125 - d * 0.125;
    output[2] = 7 - (a * 2 - 1) - (b * 2 - float4(1, 2, 3, 4)) / 8;
    output[3] = -(a + 1) - (b + 2) - 3;
    output[4] = a * c.w * b * d.w * 3;
    output[5] = float4(normalize(c.xyz) * d.w * 5, 0);
    output[6] = b * c.y / d.w / 4;
    output[7] = d * 2 + d * 3 + d;
    precise float4 exact = (b * 11 + 13) * 17 + 19;
    output[8] = exact;
    float4 shared_part = a * 23 + 1;
    output[9] = shared_part * 2 + 1;
    output[10] = shared_part;
    output[11] = -(d - 29);

    uint word = words[0], count = words[1];
    numbers[0] = (word & 0x00ff00ff) << 8;
    numbers[1] = (word & 0xf0f0f0f0) >> 4;
    numbers[2] = word > 5 ? count + 1 : count;
    numbers[3] = word < 5 ? word + 1 : word;
    int3 signs = sign(d.xyz);
    numbers[4] = signs.x;
    numbers[5] = signs.y;
    numbers[6] = signs.z;
    numbers[7] = (int(word << 3) & -16) >> 28;
    uint packed = 0;
    [unroll] for (uint bit = 3; bit < 7; bit++)
        packed |= (word >> bit & 1) << (bit + 9) | (count >> (bit - 3) & 1) << bit;
    numbers[8] = packed;
    int negative = word << 3;
    numbers[9] = (negative >> 28 & 0x30) | (negative >> 28 & 7) | (negative >> 28 & 8);
    numbers[10] = word << 8 >> 8 | word >> 28 << 28;
    numbers[11] = (count >= 5 && count < 9) + 2 * (count > 5 && 9 >= count) + 4 * (count < 2 || count >= 5);
    int low = count - 8;
    numbers[12] = (-3 <= low && low <= 3) + 2 * (low < -3 || 3 < low) + 4 * (low > -3 && low < 4);
    numbers[13] = (low > 2 && low < 1) + 2 * (low >= 0 && uint(low) < 7) + 4 * (low > -5 && low >= -4);
}

//! expect output 1.5 3.0 4.5 6.0  0.90625 1.8125 1.75 -0.6875  4.125 2.75 1.375 0.0  -15.0 -14.0 -13.0 -12.0
//!     192.0 288.0 288.0 192.0  0.0 48.0 64.0 0.0  0.375 0.28125 0.1875 0.09375  16.5 -9.0 0.0 96.0
//!     1736.0 1362.0 988.0 614.0  49.0 95.0 141.0 187.0  24.0 47.0 70.0 93.0  26.25 30.5 29.0 13.0
//! expect numbers 0x34007800 0x01030507 6 0x12345678 1 -1 0 -7  0xf028 0x39 0x10345678 5 1 4
//! dxil: code 4 , 1.500000e+00
//! dxil: code 4 , 1.100000e+01
//! dxil: code 4 , 2.300000e+01
//! dxil: code 4 2.900000e+01, %
//! dxil: code , -16711936
//! dxil: code 1 , 61440
//! dxil: code 0 fptosi
//! spirv: code 0 FSign
