// A static with no initializer starts with zero in its numbers, whatever else it holds.
StructuredBuffer<uint> input;    //! buffer input 1 3
RWStructuredBuffer<uint> output; //! buffer output 9*3

struct Packed { uint x : 4; uint y : 4; };
struct Cursor { StructuredBuffer<uint> source; uint position; };
static Packed words[2];
static Cursor cursor;

[numthreads(1, 1, 1)]
void main() {
    words[input[0]].y += input[1];
    output[0] = words[1].y;
    output[1] = words[1].x;
    cursor.source = input;
    cursor.position += input[0];
    output[2] = cursor.source[cursor.position];
}

//! expect output 3 0 3
