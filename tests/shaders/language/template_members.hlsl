RWStructuredBuffer<uint> result; //! buffer result 0*17

template <class T> struct Box {
    T value;
    template <class U> U plus(U other);
    template <class U> U kind(U other) { return 1; }
    struct Lid;
    struct Label { T text; T twice(); };
};
template <class T> template <class U> U Box<T>::plus(U other) { return other + value; }
template <> template <> uint Box<int>::kind<uint>(uint other) { return 2; }
template <> template <class U> U Box<float>::kind(U other) { return 3; }
template <class T> struct Box<T>::Lid { T size; };
template <class T> T Box<T>::Label::twice() { return 2 * text; }

template <class T, int N> struct Row { uint kind(); };
template <class T> struct Row<T, 1> { uint kind(); };
template <class T> uint Row<T, 1>::kind() { return 1; }
template <class T, int N> uint Row<T, N>::kind() { return N; }

namespace inner {
struct Plain;
template <class T> struct Late;
}
struct inner::Plain { uint value; };
template <class T> struct inner::Late { static const uint kind = 1; };
template <> struct inner::Late<int> { static const uint kind = 2; };

template <template <class> class Holder, class T = uint> struct Wrapped { Holder<T> held; };
template <template <class, int> class Shape> uint size() { return sizeof(Shape<int, 3>); }
template <template <class> class Holder, class T> T opened(Holder<T> holder) { return holder.value; }

template <class T, int N> using Several = vector<T, N>;
template <class T, int N> uint count(Several<T, N> values) { return N; }

template <class T> struct IsConst { static const bool value = false; };
template <class T> struct IsConst<const T> { static const bool value = true; };

template <class T = uint> struct Defaulted { T value; };

[numthreads(1, 1, 1)]
void main() {
    Box<int> whole = {3};
    Box<float> real = {4};
    Box<uint>::Lid lid = {5};
    Box<uint>::Label label = {6};
    Row<int, 1> single;
    Row<int, 4> several;
    inner::Plain plain = {7};
    Wrapped<Box> wrapped = {8};
    Wrapped<RWStructuredBuffer> view = {result};
    Defaulted defaulted = {9};
    const int fixed = 1;
    result[0] = whole.plus(10u);
    result[1] = whole.kind(0.0f) * 100 + whole.kind(0u) * 10 + real.kind(0u);
    result[2] = lid.size;
    result[3] = label.twice();
    result[4] = single.kind() * 10 + several.kind();
    result[5] = plain.value;
    result[6] = inner::Late<uint>::kind * 10 + inner::Late<int>::kind;
    result[7] = wrapped.held.value;
    view.held[8] = 1;
    result[9] = size<vector>();
    result[10] = opened(whole);
    result[11] = count(float3(1, 2, 3));
    result[12] = IsConst<int>::value * 10 + IsConst<const int>::value;
    result[13] = IsConst<__decltype(fixed)>::value;
    result[14] = std::is_same<uint, dword>::value * 10 + std::is_same<uint, int>::value;
    result[15] = defaulted.value;
    result[16] = sizeof(vector<int, 8 >> 2>);
}

//! expect result 13 123 5 12 14 7 12 8 1 12 3 3 1 1 10 9 8
