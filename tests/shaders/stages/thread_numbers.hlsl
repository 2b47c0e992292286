// A thread's numbers may have fewer components than three, and another type of integer.
//! dispatch 2 1 2
//! models 6.0 6.6
RWStructuredBuffer<uint4> result; //! buffer result 0*64
struct Numbers { int2 in_group : SV_GroupThreadID; min16uint index : SV_GroupIndex; };

[numthreads(2, 2, 1)]
void main(uint3 thread : SV_DispatchThreadID, uint3 group : sv_groupid, Numbers numbers) {
    result[thread.x + 4 * thread.y + 8 * thread.z] = uint4(group.x + 10 * group.z, numbers.in_group, numbers.index);
}

//! expect result 0 0 0 0  0 1 0 1  1 0 0 0  1 1 0 1  0 0 1 2  0 1 1 3  1 0 1 2  1 1 1 3
//! 10 0 0 0  10 1 0 1  11 0 0 0  11 1 0 1  10 0 1 2  10 1 1 3  11 0 1 2  11 1 1 3
