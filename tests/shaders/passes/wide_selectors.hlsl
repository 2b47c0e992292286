// All 64 bits of a selector or an index count.
StructuredBuffer<int64_t> input; //! buffer input 1l 0x100000001l -1l 0x200000001l
RWStructuredBuffer<int> output;  //! buffer output 0*5

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    switch (input[i]) {
    case 1: output[i] = 10; break;
    case 0x100000001: output[i] = 20; break;
    case -1: output[i] = 30; break;
    default: output[i] = 40;
    }
    int list[3] = {5, 6, 7};
    int64_t last = 2;
    output[4] = list[last] * 10 + list[input[0]];
}

//! expect output 10 20 30 40 76
