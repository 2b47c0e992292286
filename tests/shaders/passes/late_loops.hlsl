// Loops whose values leave through phis, and which a later round finds to turn once, never, or a known number of times.
StructuredBuffer<uint> input;    //! buffer input 5 1 0
RWStructuredBuffer<uint> output; //! buffer output 0*10

uint search(uint limit, uint stop) {
    uint found = 100;
    for (uint i = 0; i < limit; i++) {
        if (i == stop) {
            found = i;
            break;
        }
        if (i & 1)
            continue;
        found += 10;
    }
    return found;
}

uint nested(uint again, uint x) {
    do {
        for (uint i = 0; i < x; i++) {
            switch (i) {
            case 0: continue;
            case 1: x += 2;
            case 2: break;
            default: if (i == 6) return x * 100 + i;
            }
        }
        x += 1;
    } while (again && x < 4);
    return x;
}

[numthreads(1, 1, 1)]
void main() {
    uint numbers[4] = {0, 1, 3, 9}, five = input[0];
    [unroll] for (uint i = 0; i < 4; i++)
        output[i] = search(numbers[i], five);
    output[4] = nested(numbers[0], five);
    output[5] = nested(numbers[0], input[1]);
    output[6] = nested(numbers[1], input[2]);

    uint a = 1, b = five;
    [unroll(3)] for (uint j = 0; j < numbers[2]; j++) {
        uint old = a;
        a = b;
        b += old;
        if (b > 10)
            break;
    }
    // That the loop leaves these as they were is known only once its body has been evaluated.
    uint never = 0, once = 1;
    for (uint turn = 0; turn < input[1]; turn++) {
        output[9] = search(never, five) + search(once, five) + search(once, never) + nested(never, five);
        never = 0;
        once = 1;
    }
    output[7] = a;
    output[8] = b;
}

//! expect output 100 110 120 5  706 2 5  6 11  916
