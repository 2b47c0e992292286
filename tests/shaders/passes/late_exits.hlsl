// Loops with several exits, of which none comes first. For DXIL they meet at the end of the turn.
//! only dxil
// Debian 12's lavapipe gets the second loop wrong, with DXC's SPIR-V too.
StructuredBuffer<uint> input;    //! buffer input 0..15
RWStructuredBuffer<uint> output; //! buffer output 0*12

uint without_condition(uint x) {
    uint sum = 0;
    for (;; x++) {
        for (uint k = 0; k < x; k++)
            sum += input[k];
        if (x == 2)
            break;
        if (x == 4) {
            sum += input[10] * 10;
            break;
        }
        if (sum > 12)
            break;
    }
    return sum;
}

uint with_condition_last(uint x) {
    uint sum = 0;
    do {
        for (uint k = 0; k < x; k++)
            sum += input[k];
        if (x == 1)
            break;
        if (x == 3)
            return sum + 100;
        if (x == 5) {
            sum += input[10] * 20;
            break;
        }
    } while (++x < 7);
    return sum;
}

[numthreads(6, 1, 1)]
void main(uint i : SV_GroupIndex) {
    output[i] = without_condition(i);
    output[6 + i] = with_condition_last(i + 1);
}

//! expect output 1 1 1 109 106 25  0 104 103 216 210 15
