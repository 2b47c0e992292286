// Switches whose cases have phis by the time that their selector is found to be constant.
StructuredBuffer<uint> input;    //! buffer input 5 1
RWStructuredBuffer<uint> output; //! buffer output 0*12

uint fall(uint selector, uint x) {
    uint y = x + 1;
    switch (selector) {
    case 0: x += 10;
    case 1: x *= 2; y += x;
    case 2: x += y; break;
    case 3: y = 0;
    default: x += y + 100;
    }
    return x * 1000 + y;
}

[numthreads(1, 1, 1)]
void main() {
    // An array stays in memory for the first round, and a loop hides that a value stays the same.
    uint selectors[5] = {0, 1, 2, 3, 9}, zero = 0;
    for (uint turn = 0; turn < input[1]; turn++)
        zero *= input[0];
    [unroll] for (uint i = 0; i < 5; i++) {
        output[i] = fall(selectors[i], input[0]);
        output[5 + i] = fall(selectors[i] + zero, input[0]);
    }
    uint steady = 1;
    for (uint j = 0; j < input[0]; j++) {
        output[10] = fall(steady, j);
        if (steady != 1)
            output[11] = 1;
    }
}

//! expect output 66036 26016 11006 105000 111006 66036 26016 11006 105000 111006 21013 0
