// A resource of one array goes round a loop, starting from a choice or from no value.
//! only dxil
StructuredBuffer<int> input;    //! buffer input 0 1 3
Buffer<int> list[3];            //! buffer list[0] r32i 1
                                //! buffer list[1] r32i 2
                                //! buffer list[2] r32i 3
RWStructuredBuffer<int> output; //! buffer output 0*2

[numthreads(1, 1, 1)]
void main() {
    Buffer<int> current = list[0], previous;
    int digits = 0, earlier = 0;
    for (int i = 0; i < input[2]; i++) {
        digits = digits * 10 + current[0];
        if (i > 0)
            earlier = earlier * 10 + previous[0];
        previous = current;
        Buffer<int> next = list[i + 1 < 3 ? i + 1 : 0];
        current = i == input[1] ? current : next;
    }
    output[0] = digits;
    output[1] = earlier;
}

//! expect output 122 12
