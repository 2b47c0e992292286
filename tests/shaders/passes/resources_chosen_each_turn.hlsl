// Elements of one array of resources that selects choose within a loop, with indices of several types.
//! only dxil
//! flags --beyond-dxc
StructuredBuffer<uint> input;     //! buffer input 4 1 0
StructuredBuffer<uint> tables[3];
//! buffer tables[0] 1
//! buffer tables[1] 2
//! buffer tables[2] 3
RWStructuredBuffer<uint> output;  //! buffer output 0*4

[numthreads(1, 1, 1)]
void main() {
    StructuredBuffer<uint> table = tables[(int)input[1]];
    uint digits = 0;
    for (uint i = 0; i < input[0]; i++) {
        digits = digits * 10 + table[0];
        if (i == 0)
            table = tables[2];
        else if (i == 2)
            table = tables[input[2]];
    }
    output[0] = digits * 10 + table[0];

    StructuredBuffer<uint> first = tables[0], second = tables[input[1]];
    digits = 0;
    for (uint j = 0; j < input[0]; j++) {
        digits = digits * 10 + first[0];
        StructuredBuffer<uint> old = first;
        first = second;
        second = old;
    }
    output[1] = digits;

    bool is_set = input[1];
    StructuredBuffer<uint> chosen = tables[0];
    if (is_set)
        chosen = tables[2];
    if (is_set)
        output[2] = chosen[0];
    if (!is_set)
        output[3] = chosen[0];
}

//! expect output 23311 1212 3 0
