//! dxil: models 6.0 6.7
#include "waves.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4

void test() {
    quads<float>();
    quads<int>();
    quads<uint>();
    quads<min16float>();
    quads<min16int>();
    quads<min16uint>();
    broadcast<float>();
    broadcast<min16float>();
    LANES(QuadReadLaneAt(OWN(3, 1, 4, 2), given(3u)), 2, 2, 2, 2);
    bool last = thread == given(3), always = given(1);
    INTS(int4(QuadAny(last), QuadAny(!always), QuadAll(!last), QuadAll(always)), 1, 0, 0, 1);
}
