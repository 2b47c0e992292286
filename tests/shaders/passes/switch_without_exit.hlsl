// Every case leaves for somewhere else, so no code follows the switch.
StructuredBuffer<uint> input;    //! buffer input 0 1 2 3
RWStructuredBuffer<uint> output; //! buffer output 0*4

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    [unroll] for (uint i = 0; i < 4; i++) {
        if (input[id] > i) {
            switch (input[id] - i) {
            default: continue;
            case 2: return;
            }
        }
        output[id] += i + 1;
    }
}

//! expect output 10 9 0 0
