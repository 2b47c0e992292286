// Each division stays behind its test.
StructuredBuffer<int> input;     //! buffer input 12 0 5
RWStructuredBuffer<int> output;  //! buffer output 0*4

[numthreads(1, 1, 1)]
void main() {
    uint total = input[0], zero = input[1];
    int five = input[2];
    output[0] = zero != 0 ? total / zero : 77;
    output[1] = zero != 0 && total % zero == 0;
    output[2] = five == 0 ? 77 : -12 / five;
    output[3] = five > 0 ? total / 4 : 77;
}

//! expect output 77 0 -2 3
//! code 3 OpBranchConditional
