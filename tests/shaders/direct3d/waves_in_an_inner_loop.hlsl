// A wave operation in a loop before a break stays among the lanes of the outer loop's turn.
//! only dxil
StructuredBuffer<uint> input;    //! buffer input 2
RWStructuredBuffer<uint> output; //! buffer output 0*8

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint key = i % 3, sum = 0, turns = input[0];
    while (true) {
        if (WaveReadLaneFirst(key) == key) {
            for (uint turn = 0; turn < turns; turn++)
                sum += WaveActiveSum(i);
            break;
        }
    }
    output[i] = sum;
}

//! expect output 18 24 14 18 24 14 18 24
