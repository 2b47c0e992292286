// Unrolling leaves constant indices that are out of bounds. Their loads stay behind the tests that guard them.
//! only spirv
[[vk::push_constant]] struct { uint count; uint items[2]; uint2 pair; } given;  //! push 2 10 20 _ 100 200
cbuffer Constants { uint2 pair; row_major float2x4 rows; uint count; };
//! buffer Constants 1000 2000 _ _  10000.0 0.0*3  20000.0 0.0*3  2
RWStructuredBuffer<uint> output;  //! buffer output 0

[numthreads(1, 1, 1)]
void main() {
    uint sum = 0;
    [unroll] for (uint i = 0; i < 3; i++) {
        uint index = i < 2 ? i : 100000000;
        if (i < given.count)
            sum += given.items[index];
        if (i < given.count)
            sum += given.pair[index];
        if (i < count)
            sum += pair[index];
        if (i < count)
            sum += uint(rows[index].x);
    }
    output[0] = sum;
}

//! code 4 OpSelectionMerge
//! expect output 33330
