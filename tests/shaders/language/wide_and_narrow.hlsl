//! flags -enable-16bit-types
StructuredBuffer<int> given;          //! buffer given -3 70000
RWStructuredBuffer<int64_t> wide;     //! buffer wide 0l*4
RWStructuredBuffer<double> doubles;   //! buffer doubles 0.0d*2
RWStructuredBuffer<int> narrow;       //! buffer narrow 0*4

[numthreads(1, 1, 1)]
void main() {
    wide[0] = given[0];
    wide[1] = (uint)given[0];
    wide[2] = (int64_t)given[1] * given[1];
    wide[3] = given[0] < 0 ? 0x123456789 : 0;
    doubles[0] = given[1] + 0.1l;
    uint low, high;
    asuint(doubles[0], low, high);
    doubles[1] = asdouble(low, high ^ 0x80000000);
    narrow[0] = (int16_t)given[1];
    narrow[1] = (uint16_t)given[0];
    narrow[2] = asint16((half)given[0] * 0.5);
    narrow[3] = asuint16(half(given[0]));
}

//! expect wide -3l 4294967293l 4900000000l 0x123456789l
//! expect doubles 70000.1d -70000.1d
//! expect narrow 4464 65533 -16896 0xc200
