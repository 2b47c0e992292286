// Unrolling frees an array from memory, keeps dynamic exits, and leaves a loop whose count is not known.
StructuredBuffer<int> input;    //! buffer input 2 9
RWStructuredBuffer<int> output; //! buffer output 0*6

int sum_to(int count, int skipped) {
    int squares[4];
    [unroll] for (int i = 0; i < 4; i++)
        squares[i] = (i + skipped) * (i + skipped);
    int sum = 0;
    [unroll] for (int j = 0; j < count; j++) {
        if (j > 0) {
            if (j == skipped)
                continue;
            if (sum > 150)
                break;
        }
        sum += squares[j];
    }
    return sum;
}

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) {
    output[id] = sum_to(4, input[id]);
    int product = 1;
    [unroll] for (int i = 1; i <= input[id]; i++)
        product *= i;
    output[2 + id] = product;
    int cells = 0;
    [unroll] for (int row = 0; row < 40; row++) {
        [unroll] for (int column = 0; column <= row; column++)
            cells++;
    }
    output[4 + id] = cells;
}

//! expect output 38 181, 2 362880, 820 820
//! code 1 OpLoopMerge
//! code 0 _ptr_Function
//! code %int_820
