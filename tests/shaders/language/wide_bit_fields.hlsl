// Bit-fields of 16 and 64 bits, set one by one in a struct that had no value.
//! flags -enable-16bit-types
StructuredBuffer<int> input;    //! buffer input -1 -7
RWStructuredBuffer<int> output; //! buffer output 0*6

struct Wide { uint64_t a : 40; uint64_t b : 24; };
struct SignedWide { int64_t a : 33; int64_t b : 7; };
struct Narrow { int16_t a : 9; int16_t b : 7; };

[numthreads(1, 1, 1)]
void main() {
    Wide wide;
    wide.a = input[0];
    wide.b = input[1];
    output[0] = (int)(wide.a >> 32);
    output[1] = (int)wide.b;
    SignedWide with_sign;
    with_sign.b = input[1];
    with_sign.a = (uint)input[0];
    output[2] = (int)(with_sign.a >> 31);
    output[3] = (int)with_sign.b;
    Narrow narrow;
    narrow.b = (int16_t)input[1];
    narrow.a = (int16_t)(input[0] & 0xff);
    output[4] = narrow.a;
    output[5] = narrow.b;
}

//! expect output 255 0xfffff9 1 -7 255 -7
