// A resource of one array goes round a loop through branches and choices.
//! only dxil
StructuredBuffer<int> input;    //! buffer input 0 1 3
Buffer<int> list[3];            //! buffer list[0] r32i 1
                                //! buffer list[1] r32i 2
                                //! buffer list[2] r32i 3
RWStructuredBuffer<int> output; //! buffer output 0*2

[numthreads(1, 1, 1)]
void main() {
    Buffer<int> current = input[0] ? list[0] : list[input[1]];
    int digits = 0;
    for (int i = 0; i < input[2]; i++) {
        digits = digits * 10 + current[0];
        if (i == input[1])
            current = list[2];
        else if (i == 0)
            current = list[0];
    }
    output[0] = digits;
    Buffer<int> copy[3] = list;
    output[1] = copy[2][0] * 10 + copy[input[1]][0];
}

//! expect output 213 32
