// For Direct3D the target of a struct, an array or a matrix is found before the value, and otherwise after it.
StructuredBuffer<uint> input;    //! buffer input 0
RWStructuredBuffer<uint> output; //! buffer output 0*8

struct Box { uint value; };
static uint count;
uint next() { return count++; }

// Gives both elements as digits.
#define ASSIGNED(index, Type, assign)                   \
    {                                                   \
        Type both[2] = {(Type)0, (Type)0};              \
        count = input[0];                               \
        both[next()] assign (Type)(next() + 5);         \
        output[index] = (uint)both[0] * 10 + (uint)both[1]; \
    }

[numthreads(1, 1, 1)]
void main() {
    ASSIGNED(0, uint, =)
    ASSIGNED(1, uint2, +=)
    ASSIGNED(2, Box, =)
    ASSIGNED(3, float2x2, =)
    ASSIGNED(4, float2x2, +=)

    uint rows[2][1] = {1, 2};
    count = input[0];
    rows[next()] = rows[next()];
    output[5] = rows[0][0] * 10 + rows[1][0];

    Box other = {input[0] + 3}, box = other;
#ifndef __spirv__ // where DXC makes invalid code of it
    (box = other).value = 9;
#endif
    output[6] = box.value;
    uint2 pair;
    output[7] = (pair = uint2(input[0], 4)).y;
}

//! expect output 5 5 5|60 5|60 5|60 11|22 3 4
