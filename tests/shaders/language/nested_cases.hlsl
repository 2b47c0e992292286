// A case may stand in an if, a block or a loop of its switch.
StructuredBuffer<int> input;    //! buffer input 0 1 2 3 4 5 6 7
RWStructuredBuffer<int> output; //! buffer output 0*8

[numthreads(8, 1, 1)]
void main(uint t : SV_GroupIndex) {
    int trace = 0, turns = input[2];
    switch (input[t]) {
    case 0:
        trace = 1;
        if (input[0]) {
        case 1:
            trace = trace * 10 + 2;
        } else {
            trace = trace * 10 + 3;
        case 2:
            trace = trace * 10 + 4;
        }
        trace = trace * 10 + 5;
        break;
    case 3:
        while (turns-- > 0) {
            trace = trace * 10 + 6;
        case 4:
            trace = trace * 10 + 7;
        }
        break;
    case 5: {
        int kept;
        break;
    default:
        kept = input[t];
        switch (kept) {
        case 6: trace = 8; break;
        default: trace = 9;
        }
    }
    }
    output[t] = trace;
}

//! expect output 1345 25 45 6767 76767 0 8 9
//! unlike-dxc it fails on a case inside a loop
