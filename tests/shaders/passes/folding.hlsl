// Each operation is done on constants, which fold, and on the same values from a buffer, which do not.
//! flags -enable-16bit-types
StructuredBuffer<uint> zero;     //! buffer zero 0
RWStructuredBuffer<uint> output; //! buffer output 7*32

static uint next;
void compare(uint4 folded, uint4 computed) {
    output[next++] = all(folded == computed);
}

uint4 divide(int a) { return int4(a / 2, a % 4, a >> 1, uint(a) >> 28); }
uint4 count_bits(int a) { return uint4(firstbithigh(a), firstbitlow(a), countbits(uint(a)), reversebits(uint(a))); }
uint4 convert(float a) { return uint4(int(a), uint(-a), asuint(float(int(a * 1e7))), f32tof16(a)); }
uint4 round_off(float a) { return asuint(float4(round(a), floor(a), frac(a), a / (a - 0.5))); }
uint4 narrow(half a) { return asuint16(half4(a + 2048.0h, a * 0.333h, a * 0.001h, half(float(a) * 1.0007))); }
uint4 widen(int a) { return uint4(int64_t(a) >> 40, uint64_t(uint(a)) * 3 >> 32, int16_t(a * 5000), uint16_t(a)); }
uint4 transform(float a) {
    float2x2 m = {a, 1, 2, 3};
    return asuint(float4(mul(m, float2(4, a)), mul(float2(a, 5), mul(m, transpose(m)))));
}

[numthreads(1, 1, 1)]
void main() {
    int whole = -7 + zero[0];
    float real = -2.5 + zero[0];
    compare(divide(-7), divide(whole));
    compare(count_bits(-7), count_bits(whole));
    compare(convert(-2.5), convert(real));
    compare(round_off(-2.5), round_off(real));
    compare(narrow(-2.5h), narrow(half(real)));
    compare(widen(-7), widen(whole));
    compare(transform(-2.5), transform(real));
}

//! expect output 1*7 7
//! code 1 OpSDiv
//! code 1 OpBitReverse
//! code 1 OpMatrixTimesMatrix
