// Branches that read different members of one row share a load.
//! only dxil
cbuffer Factors { uint4 factors; }; //! buffer Factors 2 3 5 7
RWStructuredBuffer<uint> output;    //! buffer output 0*4

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint value = 0;
    [branch] if (i == 1)
        value = factors.x;
    for (uint turn = 1; turn < i; turn++)
        value += factors.y;
    [branch] if (i >= 0 && i != 2)
        value += 10 * factors.w;
    output[i] = value;
}

//! expect output 70 72 3 76
//! code 1 @dx.op.cbufferLoadLegacy.i32(i32 59
//! code 0 icmp uge
