ByteAddressBuffer source;   //! buffer source 0..15
RWByteAddressBuffer result; //! buffer result 0*2
struct Grid { uint cells[2][3]; };

[numthreads(1, 1, 1)]
void main() {
    Grid grid = source.Load<Grid>(4);
    result.Store2(0, uint2(grid.cells[0][2], grid.cells[1][1]));
}

//! expect result 3 5
