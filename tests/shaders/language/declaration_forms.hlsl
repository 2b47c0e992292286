namespace inner { cbuffer Constants : register(b) { uint given; } } //! buffer Constants 5
RWStructuredBuffer<uint> result : register(u1);  //! buffer result 0*6

typedef int Number;
static auto counted = given + 1; // a cbuffer's variables are global

enum { WIDTH = 3 };
struct Named { uint a : WIDTH, b : WIDTH; }; // these are semantics
struct Packed { uint a : (WIDTH), b : sizeof(int); };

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
    result[4] = sizeof(Named);
    result[5] = sizeof(Packed);
}

//! expect result 6 1 2 3 8 4
