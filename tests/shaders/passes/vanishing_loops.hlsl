// Loops that turn out not to repeat only once an array has left memory, each taking its start from the one before.
StructuredBuffer<uint> input;    //! buffer input 5
RWStructuredBuffer<uint> output; //! buffer output 0

[numthreads(1, 1, 1)]
void main() {
    uint flags[2] = {0, 0};
    uint value = input[0];
    [unroll] for (int round = 0; round < 2; round++) {
        while (flags[0]) {
            flags[1]++;
            value *= 3;
        }
    }
    output[0] = value;
}

//! expect output 5
//! code 0 OpLoopMerge
