// The operands of long vectors are read from left to right, as those of short ones are.
//! only dxil
//! models 6.9
StructuredBuffer<int> input;    //! buffer input 1
RWStructuredBuffer<int> output; //! buffer output 9*2

[numthreads(1, 1, 1)]
void main() {
    vector<int, 5> v = input[0];
    output[0] = (v + (v = 7))[4];
    output[1] = (v - v++)[4];
}

//! expect output 8 0
