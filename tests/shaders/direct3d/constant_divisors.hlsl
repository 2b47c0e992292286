// The validator refuses a constant zero, and LLVM leaves the least integer by -1 undefined.
//! only dxil
RWStructuredBuffer<int> values; //! buffer values 7 7 -7 -7 0x80000000

[numthreads(1, 1, 1)]
void main() {
#ifdef REFERENCE_COMPILER // which takes the quotient for an undefined value
    uint zero = values[0] - 7;
#else
    uint zero = 0;
#endif
    values[0] = (uint)values[0] / zero;
    values[1] = (uint)values[1] % zero;
    values[2] /= -1;
    values[3] %= -1;
    values[4] /= -1;
}

//! expect values -1 -1 7 0 0x80000000
