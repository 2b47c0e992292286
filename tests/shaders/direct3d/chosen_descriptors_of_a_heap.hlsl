// A heap's element may be reached through a comma or a choice.
//! only dxil
StructuredBuffer<int> input;    //! buffer input 1
RWStructuredBuffer<int> output; //! buffer output 0*2
//! buffer ResourceDescriptorHeap[0] 5
//! buffer ResourceDescriptorHeap[1] 7

[numthreads(1, 1, 1)]
void main() {
    int i = 0;
    StructuredBuffer<int> b = (i += input[0], ResourceDescriptorHeap[i]);
    output[0] = b[0];
    output[1] = i;
}

//! expect output 7 1
