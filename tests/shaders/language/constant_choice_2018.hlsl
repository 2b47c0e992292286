//! flags -HV 2018
RWStructuredBuffer<uint> result; //! buffer result 9*3

static uint calls = 0;
uint count() { return ++calls; }

[numthreads(1, 1, 1)]
void main() {
    result[0] = true ? 5 : count();
    result[1] = calls;
    calls = 0;
    uint2 pair;
    pair = true ? uint2(1, 2) : count();
    result[2] = calls;
}

//! expect result 5 1|0 1
