//! fragment main
//! target colour 2x2
#include "waves.hlsli"
//! buffer ones 1
//! buffer report -1*4
//! expect report 0*4

void test() {
    derivatives<float>();
    derivatives<min16float>();
    EXACT(IsHelperLane(), false);
}
