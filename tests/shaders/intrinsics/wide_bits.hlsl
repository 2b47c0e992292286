//! flags --beyond-dxc
StructuredBuffer<int64_t> given; //! buffer given 0x1100000000l 0x30l -0x200000000l 0l
RWStructuredBuffer<int> result;  //! buffer result 0*8

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    result[i] = firstbithigh(given[i]);
    result[4 + i] = firstbitlow(given[i]);
}

//! expect result 36 5 32 -1  32 4 33 -1
