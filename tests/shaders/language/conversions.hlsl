StructuredBuffer<float> given;     //! buffer given -2.75 3.5 0.0
RWStructuredBuffer<int> integers;  //! buffer integers 0*9
RWStructuredBuffer<float> floats;  //! buffer floats 0*9

[numthreads(1, 1, 1)]
void main() {
    int negative = given[0];
    uint positive = given[1];
    integers[0] = negative;
    integers[1] = negative < positive; // compared as unsigned
    integers[2] = negative / 2 + negative % 2;
    integers[3] = -7 % (int)positive;
    integers[4] = negative >> 1;
    integers[5] = positive << (positive + 30); // only five bits of the amount count
    integers[6] = (bool)given[0] + (bool)given[2] + true;
    integers[7] = 0x100000000 >> 31; // a literal has 64 bits
    integers[8] = given[2] ? 0xffffffff : 5;

    float3 spread = given[1];
    float2 cut = (float2)float4(spread, 1).zwxy;
    floats[0] = cut.x;
    floats[1] = cut.y;
    floats[2] = 7 / 2;
    floats[3] = positive / 2.0;
    floats[4] = given[0] % 2;
    floats[5] = (given[1] > 0 ? 1 : 2) / 2; // still integers
    int counter = 7;
    counter *= given[1];
    floats[6] = counter;
    floats[7] = dot(1.xx, 0.25.xx);
    floats[8] = (uint)negative;
}

//! expect integers -2 0 -1 -1 -1 6 2 2 5
//! expect floats 3.5 1.0 3.0 1.5 -0.75 0.0 24.0 0.5 4294967294.0
