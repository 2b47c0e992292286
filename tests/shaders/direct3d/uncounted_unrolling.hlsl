// DXC unrolls, or ignores the attribute of, each of these loops.
cbuffer Constants { uint count; }; //! buffer Constants 2
RWStructuredBuffer<uint> output;   //! buffer output 3 0*5

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (uint i = 0; i < (count & 3); i++) output[1] += 1;
    [unroll] for (uint j = 0; j < output[0]; j++) output[2] += 1;
    [unroll] for (uint k = 8; k > count; k--) output[3] += 1;
    [unroll] for (uint l = 5; l < count; l--) output[4] += 1;
    [unroll(9)] for (uint m = 0; m < count; m++) output[5] += 1;
    if (count < 0)
        [unroll] for (uint n = 0; n < count; n++) output[5] += 1;
}
//! expect output 3 2 3 6 0 2
