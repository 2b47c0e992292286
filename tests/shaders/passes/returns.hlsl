// Early returns from every kind of construct, with the values that they leave behind.
StructuredBuffer<int> input;    //! buffer input 0..5
RWStructuredBuffer<int> output; //! buffer output 0*18

int from_ifs(int x) {
    if (x == 0)
        return 10;
    if (x < 4) {
        if (x == 2)
            return 20;
        x += 100;
    }
    return x;
}

int from_loops(int x, inout int turns) {
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 2; j++) {
            switch (x - 2 * i - j) {
            case 0:
                if (x != 3)
                    return 10 * i + j;
                break;
            case 1: continue;
            }
            turns++;
        }
    }
    return -1;
}

[numthreads(6, 1, 1)]
void main(uint i : SV_GroupIndex) {
    int turns = 0;
    output[i] = from_ifs(input[i]);
    output[6 + i] = from_loops(input[i], turns);
    if (i == 5)
        return;
    output[12 + i] = turns;
}

//! expect output 10 101 20 103 4 5
//!               0 1 10 -1 20 21
//!               0 0 1 5 3 0
//! code 0 OpFunctionCall
//! code 0 _ptr_Function
