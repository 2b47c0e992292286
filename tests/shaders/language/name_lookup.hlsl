RWStructuredBuffer<uint> result; //! buffer result 0*15

// A template sees what is declared before it, and what its arguments' namespaces declare later.
uint early(int x) { return 1; }
uint early(int2 x) { return 1; }
static const uint limit = 1;
namespace inner {
template <class T> uint read_limit() { return limit; }
static const uint limit = 2;
}
template <class T> uint call_early(T x) { return early(x); }
uint early(float x) { return 2; }
uint early(float2 x) { return 2; }

// A base that depends on a parameter is searched only through `this` or a qualifier.
uint which() { return 1; }
template <class T> struct Base { uint which() { return 2; } };
template <class T> struct Derived : Base<T> {
    uint plain() { return which(); }
    uint qualified() { return this.which(); }
};

namespace whole { uint kind(int x) { return 1; } static const uint size = 1; }
namespace real { uint kind(float2 x) { return 2; } }
namespace both { using namespace whole; using namespace real; }
namespace user {
static const uint size = 2;
uint read_size() { using namespace whole; return size; }
}
using whole::kind;
namespace whole { uint kind(float x) { return 3; } }

namespace shapes {
struct Point {};
}
template <class T> struct Box {};
struct Corner : shapes::Point {};
namespace shapes {
uint sides(Box<Point> box) { return 4; }
uint edges(Point corner) { return 5; }
}

struct Parent {
    uint pick() { return 1; }
    uint pick(int a) { return 2; }
};
struct Child : Parent {
    using Parent::pick;
    uint pick(int a) { return 3; }
};

struct Nested {
    uint first;
    struct { uint second, third; };
    uint sum() { return first + third; }
};

[numthreads(1, 1, 1)]
void main() {
    Derived<int> derived;
    Box<shapes::Point> box;
    Corner corner;
    Child child;
    Nested nested = {1, 2, 3};
    result[0] = inner::read_limit<int>();
    result[1] = call_early(1.0f);
    result[2] = call_early(float2(1, 2));
    result[3] = derived.plain();
    result[4] = derived.qualified();
    result[5] = both::kind((int)1);
    result[6] = both::kind(float2(1, 2));
    result[7] = user::read_size();
    result[8] = kind(1.0f);
    result[9] = sides(box);
    result[10] = edges(corner);
    result[11] = child.pick();
    result[12] = child.pick(1);
    result[13] = nested.second;
    result[14] = nested.sum();
}

//! expect result 1 1 2 1 2 1 2 2 1 4 5 1 3 2 4
