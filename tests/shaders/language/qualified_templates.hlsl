// A template is found through namespaces and structs, as an argument and in a pattern.
RWStructuredBuffer<uint> result; //! buffer result 0*6

namespace outer { namespace inner {
template <class T> struct One { T value; };
} }
struct Family {
    template <class T> struct Two { T values[2]; };
};

template <template <class> class Holder> uint size() { return sizeof(Holder<uint>); }
template <class T> T first(::outer::inner::One<T> one) { return one.value; }
template <class T> T first(Family::Two<T> two) { return two.values[0]; }

template <class A, class B> struct Both { A a; B b; };
template <class T = Both<int, uint2>, int N = 2> uint total(T value = (Both<int, uint2>)0) { return sizeof(T) * N; }
template <class T, class U> U second(Both<Both<T, T>, U> both) { return both.b; }

[numthreads(1, 1, 1)]
void main() {
    outer::inner::One<int> one = {7};
    Family::Two<uint> two = {8, 9};
    result[0] = size<outer::inner::One>();
    result[1] = size<Family::Two>();
    result[2] = first(one);
    result[3] = first(two);
    result[4] = total<>();
    result[5] = second((Both<Both<int, int>, uint>)6);
}

//! expect result 4 8 7 8 24 6
