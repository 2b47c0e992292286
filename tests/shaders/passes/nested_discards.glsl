#version 450
// Nothing runs after a discard, however deep it stands. For the last pixel it is the only way out of a loop.
//! fragment
//! target color r32f 6x1
//! buffer Turns 0*6
//! expect color 0.0 0.0 12.0 0.0 15.0 0.0
//! expect Turns 1 2 3 2 3 8

layout(binding = 0) buffer Turns { uint turns[]; };
layout(location = 0) out float color;

uint checked(uint x, uint turn) {
    for (uint i = 0; i < turn; i++)
        if (x == 3)
            discard;
    return x + turn;
}

void main() {
    uint x = uint(gl_FragCoord.x), sum = 0;
    for (uint turn = 0; turn < 3; turn++) {
        turns[x]++;
        switch (x + turn * 10) {
        case 0:
        case 11: discard;
        case 2: sum += 5; continue;
        }
        sum += checked(x, turn);
    }
    while (x == 5)
        if (++turns[x] == 8)
            discard;
    color = sum;
}
