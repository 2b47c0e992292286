namespace inner { cbuffer Constants : register(b) { uint given; } } //! buffer Constants 5
RWStructuredBuffer<uint> result : register(u1);  //! buffer result 0*4

typedef int Number;
static auto counted = given + 1; // a cbuffer's variables are global

uint next() {
    uint static calls = 0;
    return ++calls;
}

[numthreads(1, 1, 1)]
void main() {
    unsigned Number large = -1;
    result[0] = counted;
    result[1] = large > 0;
    next();
    result[2] = next();
    [unroll()] for (int i = 0; i < 3; i++)
        [] result[3]++;
}

//! expect result 6 1 2 3
