// As in DXC, neither a profile nor a subscript changes a register.
Buffer<uint> subscripted : register(t3[2]);
Buffer<uint> other_stage : register(vs, t5);
Buffer<uint> twice : register(cs_5_0, t7) : register(cs, t9);
RWStructuredBuffer<uint> result : register(u);

[numthreads(1, 1, 1)]
void main() { result[0] = subscripted[0] + other_stage[0] + twice[0]; }

//! code subscripted Binding 3
//! code other_stage Binding 5
//! code twice Binding 7
//! dxil: code i32 0, i32 3, i32 1, i32 10
//! dxil: code i32 0, i32 5, i32 1, i32 10
//! dxil: code i32 0, i32 9, i32 1, i32 10
