// Vectors of unlike lengths, and long ones in intrinsics that have out arguments or take some arguments whole.
//! only dxil
//! models 6.9
#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

void test() {
    vector<float, 6> six = {1.5, 2.5, 3.5, 4.5, 5.5, 6.5};
    vector<float, 5> five = given(4.0f), sine, cosine;
    six *= one;
    five = min(six, five);
    FLOATS(float4(five[0], five[2], five[3], five[4]), 1.5, 3.5, 4, 4);
    FLOATS(max(six, float4(2, 2, 9, 2)), 2, 2.5, 9, 4.5);
    five += six;
    sincos(five - five, sine, cosine);
    FLOATS(float4(five[4], sine[4], cosine[4], WaveReadLaneAt(six, 0)[5]), 9.5, 0, 1, 6.5);
}
