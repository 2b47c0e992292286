//! models 6.10
#ifdef __spirv__
#define COUNT 10
#else
#define COUNT 10000
#endif
groupshared uint values[COUNT];
RWStructuredBuffer<uint> output; //! buffer output 1

[GroupSharedLimit(COUNT * 4)]
[numthreads(1, 1, 1)]
void main() {
    values[COUNT - 1] = 7;
    GroupMemoryBarrierWithGroupSync();
    output[0] = values[COUNT - output[0]];
}
//! expect output 7
//! dxil: code i32 24, i32 40000
