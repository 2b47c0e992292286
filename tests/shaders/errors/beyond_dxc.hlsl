StructuredBuffer<int2x2> tables; //! error DXC cannot compile a column-major matrix of integers

[numthreads(1, 1, 1)]
void main() {}
//! only spirv
