// A swizzle that names every element of a matrix is written in one piece.
RWStructuredBuffer<uint> output; //! buffer output 1 2 3 4 0*8

void count(out uint4 numbers) { numbers = uint4(5, 6, 7, 8); }

[numthreads(1, 1, 1)]
void main() {
    uint4 v = {output[0], output[1], output[2], output[3]};
    float2x2 square;
    square._m11_m00_m10_m01 = v;
    uint1x4 row;
    row._m03_m01_m00_m02 = v;
    float2x2 passed;
    passed._m01_m10_m11_m00 = square._m00_m01_m10_m11 + 4;
    uint4 counted;
    count(counted.wxzy);
    for (uint i = 0; i < 4; i++) {
        output[i] = square[i / 2][i % 2];
        output[4 + i] = row[0][i];
        output[8 + i] = passed[i / 2][i % 2] * 10 + counted[i];
    }
}

//! expect output 2 4 3 1  3 2 4 1  56 68 87 75
