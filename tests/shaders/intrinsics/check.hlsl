// The checks of check.hlsli fail where they should: each thread gets one thing wrong.
#define THREADS 7
#include "check.hlsli"
//! buffer ones 1
//! buffer report -1*7

float4 unless(uint wrong_thread, float4 right, float4 wrong) { return given(thread == wrong_thread ? wrong : right); }

void test() {
    FLOATS(unless(1, float4(1, 2, 3, 4), float4(1, 2, 3, 5)), 1, 2, 3, 4);
    FLOATS((float2x2)unless(2, float4(1, 2, 3, 4), float4(1, 3, 2, 4)), 1, 2, 3, 4);
    FLOATS(unless(3, INF, 1e38).x, INF, 0, 0, 0);
    NEAR(unless(4, 1.0001, 1.01), 1, 1, 1, 1);
    NEAR(unless(5, 1, NAN), 1, 1, 1, 1);
    EXACT((int)unless(6, -1, 1).x, -1);
}

//! expect report 0 10..15
