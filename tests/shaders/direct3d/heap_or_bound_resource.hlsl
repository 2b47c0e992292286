// A resource is chosen at run time between a heap and the bound ones, in a branch and round a loop.
//! models 6.6
//! only dxil
//! unlike-dxc it uses the bound resource whatever the choice
StructuredBuffer<int> input;    //! buffer input 0 1 4
Buffer<int> single;             //! buffer single r32i 9
RWStructuredBuffer<int> output; //! buffer output 0*4
//! buffer ResourceDescriptorHeap[0] r32i 1
//! buffer ResourceDescriptorHeap[1] r32i 2
//! buffer ResourceDescriptorHeap[2] r32i 3

[numthreads(2, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    Buffer<int> chosen = single;
    if (input[thread])
        chosen = ResourceDescriptorHeap[input[1]];
    output[thread] = chosen[0];

    Buffer<int> current = single;
    int digits = 0;
    for (int i = 0; i < input[2]; i++) {
        digits = digits * 10 + current[0];
        if (i == thread)
            current = single;
        else
            current = ResourceDescriptorHeap[NonUniformResourceIndex(i % 3)];
    }
    output[2 + thread] = digits;
}

//! expect output 9 2 9923 9193
