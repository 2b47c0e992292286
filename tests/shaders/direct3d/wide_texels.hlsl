// A 64-bit number is two of a texel's words, the low one first.
//! only dxil
Buffer<uint64_t2> pairs;      //! buffer pairs rgba32u 1 2 3 4
Texture2D<double> doubles;    //! image doubles rg32u 1x1 0 0x40040000
RWBuffer<uint64_t2> swapped;  //! buffer swapped rgba32u 0*4
RWTexture2D<double> tripled;  //! image tripled rg32u 1x1
RWStructuredBuffer<uint> high; //! buffer high 0

[numthreads(1, 1, 1)]
void main() {
    swapped[0] = pairs[0].yx + 16;
    tripled[uint2(0, 0)] = doubles[uint2(0, 0)] * 3;
    high[0] = uint(pairs[0].y >> 32);
}

//! expect swapped 19 4 17 2
//! expect tripled 0 0x401e0000
//! expect high 4
