StructuredBuffer<uint> sources[2]; //! buffer sources[0] 3
RWStructuredBuffer<uint> result;   //! buffer result 0*2
//! buffer sources[1] 5

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
    result[i] = 10 * sources[NonUniformResourceIndex(i)][0] + sources[NonUniformResourceIndex(1 - (int)i)][0];
}

//! expect result 35 53
