// Shapes that are rewritten for DXIL, so that each construct has one end.
StructuredBuffer<uint> input;    //! buffer input 0..7
RWStructuredBuffer<uint> output; //! buffer output 0*32

uint continue_and_return(uint x) {
    uint sum = 1;
    for (uint i = 0; i < x; i++) {
        switch ((x + i * i) % 7) {
        case 0: sum += 100; continue;
        case 1: return sum + 5000;
        case 2: sum *= 3; break;
        default: sum += i;
        }
        sum += 10;
    }
    return sum;
}

// The only way round the loop is from a case.
uint only_continue(uint x) {
    uint sum = 0;
    while (x < 12) {
        switch (x % 4) {
        case 0:
        case 3: x += 3; sum += x; continue;
        case 1: sum += 200;
        default: sum += 1000;
        }
        break;
    }
    return sum;
}

// The default is in the middle of a chain, at the start of one, and at the end.
uint fall_through(uint x) {
    uint sum = 0;
    switch (x) {
    case 5: sum += 1;
    case 1: case 2: sum += 2; if (x == 2) break;
    default: sum += 4;
    case 3: sum += 8;
    case 0: sum += 16; break;
    case 6: sum += 32;
    case 7: sum += 64;
    }
    switch (x) {
    default: sum += 100;
    case 4: do { if (x == 1) break; sum += 200; } while (false);
    case 0: sum += 400; break;
    case 7: sum += 800;
    }
    switch (x) {
    case 3: sum += 10000; break;
    case 6: {}
    case 2: sum += 20000;
    default: sum += 40000;
    }
    return sum;
}

uint continue_past_break(uint x) {
    uint sum = 0;
    for (uint i = 0; i < x + 2; i++) {
        if ((i + x) % 3 != 0) {
            if (i == 4) { sum += 7; break; }
            sum += 10;
        } else if (i % 2 == 0) {
            sum += 100;
            continue;
        }
        sum = sum * 2 + 1;
    }
    return sum;
}

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    output[i] = continue_and_return(input[i]);
    output[8 + i] = only_continue(input[i]);
    output[16 + i] = fall_through(input[i]);
    output[24 + i] = continue_past_break(input[i]);
}

//! expect output 1 5001 24 122 5022 276 5123 5101
//! 1009 1200 1000 1006 1017 1200 1000 1010
//! 40416 40530 60702 10724 40628 40731 60796 40864
//! 221 163 235 934 354 1403 934 354
