// In DXIL, the code that uses a function's results follows the one return that gives them.
StructuredBuffer<uint> input;    //! buffer input 0..15
RWStructuredBuffer<uint> output; //! buffer output 0*16

bool find(uint x, inout uint a, inout uint b, inout uint c, inout uint d) {
    if (x % 2)
        return false;
    a = input[x];
    if (a == 4)
        return false;
    b = input[a + 1];
    if (b > 6)
        return false;
    c = input[b + 2];
    d = input[c + 3];
    return true;
}

// The flag is tested twice, and one result is also read where it is false.
uint twice(uint x) {
    uint a = 50, b = 0, c = 0, d = 0;
    bool found = find(x, a, b, c, d);
    if (found)
        d += input[a + b] * c;
    if (!found)
        return input[1] + a;
    return input[c] + a * 10 + b * 100 + d * 1000;
}

uint in_loop(uint x) {
    uint sum = 0;
    for (uint i = 0; i < x; i++) {
        uint a = 0, b = 0, c = 0, d = 0;
        if (!find(i, a, b, c, d))
            continue;
        sum += input[a] + b * c + d;
        if (sum > 20)
            break;
    }
    return sum;
}

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    output[i] = twice(i);
    output[8 + i] = in_loop(i);
}

//! expect output 9103 51 33325 51 5 51 7 51
//! 0 9 9 34 34 34 34 34
