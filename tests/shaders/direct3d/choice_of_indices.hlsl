// A choice within one array of resources is a choice of the index, whatever the types of the indices.
//! only dxil
StructuredBuffer<int> input;     //! buffer input 0 1
StructuredBuffer<uint> parts[2]; //! buffer parts[0] 3
                                 //! buffer parts[1] 4
RWStructuredBuffer<uint> output; //! buffer output 0

[numthreads(1, 1, 1)]
void main(uint t : SV_GroupIndex) {
    StructuredBuffer<uint> chosen = parts[t];
    if (input[0] == 0)
        chosen = parts[input[1]];
    output[0] = chosen[0];
}

//! expect output 4
