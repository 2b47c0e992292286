// Switches whose cases have phis by the time that their selector is found to be constant.
StructuredBuffer<uint> input;    //! buffer input 5 2
RWStructuredBuffer<uint> output; //! buffer output 0*5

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

// That the loop leaves the selector as it was is known only once its body has been evaluated.
uint fall_in_loop(uint number) {
    uint selector = number, sum = 0;
    for (uint turn = 0; turn < input[1]; turn++) {
        sum += fall(selector, input[0]);
        selector = number;
    }
    return sum;
}

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (uint i = 0; i < 5; i++)
        output[i] = fall_in_loop(i);
}

//! expect output 132072 52032 22012 210000 222012
