// In DXIL, an int goes on in the word of a uint.
struct Packed {
    uint low : 4;
    uint : 4;
    uint middle : 16;
    uint spills : 12;
    int negative : 5;
};

RWStructuredBuffer<Packed> packed; //! buffer packed 0x00abcd57 0xfff|0x1efff 0x1e
RWStructuredBuffer<int> result;    //! buffer result 0*4

[numthreads(1, 1, 1)]
void main() {
    Packed copy = packed[0];
    result[0] = copy.low;
    result[1] = copy.middle;
    result[2] = copy.negative;
    result[3] = sizeof(Packed);
    packed[0].low += 10;
    packed[0].spills = 0x1234;
}

//! expect result 7 0xabcd -2 12|8
//! expect packed 0x00abcd51 0x234|0x1e234 0x1e
//! spirv: unlike-dxc its sizeof disagrees with its layout
