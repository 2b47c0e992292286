// DXC evaluates arguments from left to right for Vulkan. For Direct3D it finds the object and the places of out
// arguments first, and then goes from right to left.
#define NOTHING_FOLDS
#include "check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
RWByteAddressBuffer bytes;       //! buffer bytes 0*4
RWStructuredBuffer<float> parts; //! buffer parts 0*3
groupshared uint slots[4];

#ifdef __spirv__
#define BY_TARGET(vulkan, direct3d) vulkan
#else
#define BY_TARGET(vulkan, direct3d) direct3d
#endif

static int count;
int next() { return count += one; }

void test() {
    EXACT(mad(next(), next(), next()), BY_TARGET(5, 7));
    count = 0;
    bytes.Store(4 * next(), next());
    UINTS(bytes.Load4(0), 0, BY_TARGET(2, 0), BY_TARGET(0, 1), 0);
    count = 0;
    modf(next() + 0.5, parts[next()]);
    FLOATS(float4(parts[0], parts[1], parts[2], 0), 0, BY_TARGET(0, 2), BY_TARGET(1, 0), 0);
    count = 0;
    slots[1] = slots[2] = 0;
    InterlockedAdd(slots[next()], next());
    UINTS(uint4(slots[1], slots[2], 0, 0), BY_TARGET(2, 0), BY_TARGET(0, 1), 0, 0);
    // An argument is read before any result is stored, and the results are stored in order.
    float x = given(0.0f);
    sincos(x, x, x);
    EXACT(x, 1.0f);
    // Both of select's operands are evaluated.
    count = 0;
    select(one > 0, next(), next());
    EXACT(count, 2);
}
