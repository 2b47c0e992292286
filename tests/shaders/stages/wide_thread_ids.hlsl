//! unlike-dxc it compiles these only while the fourth number is not used
//! dispatch 2
RWStructuredBuffer<uint4> output; //! buffer output 9*16

[numthreads(1, 2, 1)]
void main(uint4 thread : SV_DispatchThreadID, int4 group : SV_GroupID, uint4 local : SV_GroupThreadID) {
    output[group.x * 2 + local.y] = thread + group.w;
}
//! expect output 0 0 0 0  0 1 0 0  1 0 0 0  1 1 0 0
