// A resource that a loop chooses from one array goes round the loop as its index.
StructuredBuffer<int> input;     //! buffer input 3 1 2
StructuredBuffer<uint> parts[3]; //! buffer parts[0] 1
                                 //! buffer parts[1] 2
                                 //! buffer parts[2] 3
RWStructuredBuffer<uint> output; //! buffer output 0*2

[numthreads(1, 1, 1)]
void main() {
    StructuredBuffer<uint> current = parts[input[2]], other = parts[0];
    uint trace = 0;
    for (int i = 0; i < input[0]; i++) {
        trace = trace * 10 + current[0];
        StructuredBuffer<uint> last = current;
        current = other;
        if (i == input[1])
            other = parts[i];
        else
            other = last;
    }
    output[0] = trace;
    output[1] = current[0];
}

//! expect output 313 2
//! spirv: unlike-dxc its SPIR-V is invalid
