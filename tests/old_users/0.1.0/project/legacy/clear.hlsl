RWStructuredBuffer<uint> cleared : register(u1);

[numthreads(64, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
#if WIDE
    cleared[i + 64] = VALUE;
#endif
    cleared[i] = VALUE;
}
