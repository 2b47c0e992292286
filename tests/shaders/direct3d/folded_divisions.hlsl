// Divisions of constants give what DXC's give, also where the result is undefined.
//! only dxil
RWStructuredBuffer<int> output; //! buffer output 9*5

[numthreads(1, 1, 1)]
void main() {
    float small = 0.05, large = 0.15;
    output[0] = asint(large % small);
    output[1] = small % large * 100.5;
    int least = -2147483648, minus_one = -1, zero = 0;
    output[2] = least / minus_one;
    output[3] = minus_one / zero;
    output[4] = (uint)minus_one % (uint)zero;
}

//! expect output 0 5 0 0 0
//! unlike-dxc it folds these to undefined values, and refuses to store those in a buffer
