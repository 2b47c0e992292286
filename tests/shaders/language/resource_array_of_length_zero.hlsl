//! only dxil
//! unlike-dxc it gives the array no registers, though Microsoft documents [0] as unbounded
StructuredBuffer<uint> inputs[0] : register(t0, space1);
//! buffer inputs[0] 1
//! buffer inputs[1] 2
RWStructuredBuffer<uint> output; //! buffer output 0

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) { output[0] = inputs[zero + 1][0]; }
//! expect output 2
