// The registers of an array with two dimensions go row by row.
//! only dxil
//! models 6.0 6.6
StructuredBuffer<uint> grid[2][3];
//! buffer grid[0] 10
//! buffer grid[1] 11
//! buffer grid[2] 12
//! buffer grid[3] 13
//! buffer grid[4] 14
//! buffer grid[5] 15
RWStructuredBuffer<uint> output;  //! buffer output 0*3

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
    output[i] = grid[1][NonUniformResourceIndex(i)][0] * 100 + grid[NonUniformResourceIndex(i & 1)][2][0];
}

//! expect output 1312 1415 1512
