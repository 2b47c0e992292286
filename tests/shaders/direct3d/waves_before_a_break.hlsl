// Each turn's wave operations are among the lanes of that turn, and what is carried round the loop survives.
//! only dxil
RWStructuredBuffer<uint2> output; //! buffer output 0*16

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint key = i % 3, turns = 0, sum;
    while (true) {
        turns++;
        if (WaveReadLaneFirst(key) == key) {
            sum = WaveActiveSum(i);
            break;
        }
    }
    output[i] = uint2(sum, turns);
}

//! expect output 9 1  12 2  7 3  9 1  12 2  7 3  9 1  12 2
