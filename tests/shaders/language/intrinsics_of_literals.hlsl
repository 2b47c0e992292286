// An intrinsic on integer literals keeps 64 bits if its result is given that many.
RWStructuredBuffer<int64_t> output; //! buffer output 0l*7

[numthreads(1, 1, 1)]
void main() {
    output[0] = mad(5000000000, 2, 1);
    output[1] = dot(65536, 65536);
    output[2] = mul(-65536, 65536);
    output[3] = WaveReadLaneFirst(5000000000);
    output[4] = (uint64_t)WaveActiveMax(5000000000) + 1;
    output[5] = WaveReadLaneAt(-3, 0);
    output[6] = dot(2 .xx, 3 .xx);
}

//! expect output 10000000001l 4294967296l -4294967296l 5000000000l 5000000001l -3l 12l
