// An offset that is no constant leaves the layer alone.
//! only spirv
//! flags --beyond-dxc
Texture2DArray<uint> stack;      //! image stack r32u 2x2 layers 2 1..8
RWStructuredBuffer<int> result;  //! buffer result 1 -1

[numthreads(1, 1, 1)]
void main() { result[0] = stack.Load(int4(0, 1, 1, 0), int2(result[0], result[1])); }

//! expect result 6
