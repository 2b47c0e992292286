// Loads of fixed constants leave branches, loops and switches, and what both arms compute leaves its if.
cbuffer Factors { uint4 near; uint4 middle[2]; uint4 far; uint4 beyond; };
//! buffer Factors 2 3 5 7  11 13 17 19  23 29 31 37  1 2 0 0  1000 0 0 0
RWStructuredBuffer<uint> output;  //! buffer output 0*4

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint value = far.x;
    [branch] if (i == 1)
        value += near.x + i * i;
    else
        value += middle[1].y + i * i;
    [loop] for (uint turn = 0; turn < i; turn++) {
        switch (turn) {
        case 0: value += near.y;
        case 1: value += middle[0].x; break;
        default: value += beyond.x + middle[turn & 1].w;
        }
    }
    output[i] = value;
}

//! expect output 30 18 59 1083
