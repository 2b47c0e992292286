// A loop's step has loops and returns of its own, and is reached from several places.
StructuredBuffer<uint> input;    //! buffer input 7 20
RWStructuredBuffer<uint> output; //! buffer output 0

uint next_multiple(uint x) {
    for (;;) {
        if (++x % input[0] == 0)
            return x;
    }
}

[numthreads(1, 1, 1)]
void main() {
    for (uint i = 0; i < input[1]; i = next_multiple(i)) {
        if (i) {
            if (i == 7)
                continue;
            output[0] += 100;
        }
        output[0] += i;
    }
}

//! expect output 114
