// The lanes that fail in different places are together again in the other arm.
//! only dxil
StructuredBuffer<uint4> input;    //! buffer input 1 2 3 4  0 0 0 0  9 0 0 0  0 0 0 0
RWStructuredBuffer<uint4> output; //! buffer output 0*16

bool find(uint i, inout uint4 result) {
    if (input[i].x == 0)
        return false;
    if (input[i].y == 0)
        return false;
    result = input[input[i].w - 4];
    return true;
}

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint4 result = 0;
    if (find(i, result))
        output[i] = result;
    else
        output[i] = WaveActiveCountBits(true);
}

//! expect output 1 2 3 4  3*12
//! code 1 phi i1
