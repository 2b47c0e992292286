// Every device has waves of at least four lanes.
StructuredBuffer<uint> given;    //! buffer given 3 1 4 1
RWStructuredBuffer<uint> result; //! buffer result 0*28

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint value = given[i];
    result[i] = WaveActiveSum(value) + 100 * WaveActiveMax(value);
    result[4 + i] = WavePrefixProduct(value);
    result[8 + i] = WavePrefixCountBits(value == 1) + 10 * WaveActiveCountBits(value > 2);
    result[12 + i] = WaveReadLaneAt(value, 3 - WaveGetLaneIndex()) + 10 * WaveReadLaneFirst(value);
    result[16 + i] = WaveActiveBallot(value == 1).x + 100 * WaveIsFirstLane();
    result[20 + i] = WaveActiveAllEqual(uint2(value, 7)).y + 2 * WaveActiveAllTrue(value > 1) + 4 * WaveActiveAnyTrue(value > 3);
    if (value == 1)
        result[24 + i] = WaveActiveBitOr(1u << i);
}

//! expect result 409*4  1 3 3 12  20 20 21 21  31 34 31 33  110 10 10 10  5*4  0 10 0 10
