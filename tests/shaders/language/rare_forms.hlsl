// Constants that the checker works out, and the rarer forms of declarations and calls.
#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

struct Counter {
    int value;
    int operator()(int step) { return value + step; }
    template <typename T> T plus(T step = 5) { return value + step; }
    static int seven() { return 7; }
};
namespace inner { static const int shared_name = 3; }
namespace middle { using namespace inner; }
namespace other { using inner::shared_name; }
enum Size { SMALL = 3, LARGE = 8 };

int chosen(int) { return 1; }
template <typename T> int chosen(T) { return 2; }
template <typename T, int Rows, int Columns> int shape_of(matrix<T, Rows, Columns>) { return 10 * Rows + Columns; }
template <typename T> struct Box { T value; };
template <typename T> T opened(Box<T> box) { return box.value; }
int none(void) { return 4; }

void constants() {
    static const int3 picked = select(bool3(true, false, true), 1, 2);
    static const float remainder = -7.5 % 2.0;
    FLOATS(float4(picked, remainder), 1, 2, 1, -1.5);
    INTS(int4('\n', '\\', '\0', 'a'), 10, 92, 0, 97);
    int4 sum = int4(uint(3), (1, 2), none(), 0);
    INTS(sum, 3, 2, 4, 0);
}

void lookups() {
    using namespace middle;
    using namespace other;
    Counter counter = {given(10)};
    Box<int> box = {given(6)};
    INTS(int4(shared_name, counter(2), counter.plus<int>(), Counter::seven()), 3, 12, 15, 7);
    INTS(int4(chosen(1.5f), shape_of((float2x3)0), opened(box), 0), 2, 23, 6, 0);
#ifndef REFERENCE_COMPILER // DXC calls this ambiguous
    EXACT(chosen(one), 1);
#endif
    Size size = one > 0 ? LARGE : SMALL;
    RAY_FLAG flag = RAY_FLAG_CULL_OPAQUE;
    INTS(int4(size, flag, 0, 0), 8, 0x40, 0, 0);
}

// A literal that is no constant is unsigned for an intrinsic unless each of its numbers is negated.
void literals() {
    bool yes = one > 0;
    INTS(int4(firstbithigh(yes ? 0x80000000 : 1), firstbithigh(yes ? -4 : -1), firstbithigh(-(yes ? 4 : 1)), 0), 31, 1, 1, 0);
    EXACT(WaveActiveBitOr(5) == 5, true);
}

void test() {
    constants();
    lookups();
#ifndef DXC_FOR_VULKAN // DXC gives these literals 64 bits, and then refuses the calls
    literals();
#endif
}
