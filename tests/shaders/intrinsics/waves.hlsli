// The wave and quad intrinsics and the derivatives, on four threads: every device has waves of at least that many lanes.
#define THREADS 4
#define NOTHING_FOLDS
#include "check.hlsli"

// The thread's own of four numbers.
#define OWN(...) given(int4(__VA_ARGS__)[thread])
#define LANES(got, ...) EXACT((int)(got), int4(__VA_ARGS__)[thread])

template <typename T> void exchanges() {
    T flag = (T)OWN(1, 0, 0, 1);
    LANES(WaveReadLaneAt(flag, thread ^ 1), 0, 1, 1, 0);
    INTS(WaveActiveAllEqual(vector<T, 4>(flag, (T)given(1), (T)0, flag)), 0, 1, 1, 0);
}

// Lavapipe 22.3 crashes on this for 32-bit floats, so those are tested with the quads, which it skips.
template <typename T> void broadcast() { LANES(WaveReadLaneFirst((T)OWN(1, 0, 0, 1)), 1, 1, 1, 1); }

template <typename T> void numbers() {
    exchanges<T>();
    T x = (T)OWN(3, 1, 4, 2);
    LANES(WaveActiveSum(x), 10, 10, 10, 10);
    LANES(WaveActiveProduct(x), 24, 24, 24, 24);
    LANES(WaveActiveMin(x), 1, 1, 1, 1);
    LANES(WaveActiveMax(x), 4, 4, 4, 4);
    LANES(WavePrefixSum(x), 0, 3, 4, 8);
    LANES(WavePrefixProduct(x), 1, 3, 3, 12);
}

template <typename T> void signed_numbers() {
    numbers<T>();
    vector<T, 2> x = vector<T, 2>(OWN(3, -1, 0, -2), OWN(-5, -6, -7, -4));
    INTS(int4(WaveActiveMin(x), WaveActiveMax(x)), -2, -7, 3, -4);
}

// `high` has the highest bit that the type promises.
template <typename T> void unsigned_numbers(T high) {
    numbers<T>();
    T x = (T)OWN(0, 1, 0, 1) * high + (T)OWN(3, 1, 4, 2);
    LANES(WaveActiveMin(x), 3, 3, 3, 3);
    LANES(WaveActiveMax(x) - high, 2, 2, 2, 2);
}

template <typename T> void bits(T high) {
    T x = high + (T)OWN(3, 7, 6, 11);
    LANES(WaveActiveBitAnd(x) - high, 2, 2, 2, 2);
    LANES(WaveActiveBitOr(x) - high, 15, 15, 15, 15);
    LANES(WaveActiveBitXor(x), 9, 9, 9, 9);
}

template <typename T> void quads() {
    T x = (T)OWN(3, 1, 4, 2);
    LANES(QuadReadAcrossX(x), 1, 3, 2, 4);
    LANES(QuadReadAcrossY(x), 4, 2, 3, 1);
    LANES(QuadReadAcrossDiagonal(x), 2, 4, 1, 3);
    LANES(QuadReadLaneAt(x, 2), 4, 4, 4, 4);
}

// Threads 0, 2 and 3 are one set, and thread 1 is another.
template <typename T> void partitions() {
    uint4 set = WaveMatch((T)OWN(5, 7, 5, 5));
    LANES(set.x, 13, 2, 13, 13);
    T x = (T)OWN(3, 9, 6, 2);
    LANES(WaveMultiPrefixSum(x, set), 0, 0, 3, 9);
    LANES(WaveMultiPrefixProduct(x, set), 1, 1, 3, 18);
}

template <typename T> void partitioned_bits() {
    partitions<T>();
    uint4 set = uint4(OWN(13, 2, 13, 13), 0, 0, 0);
    T x = (T)OWN(3, 9, 6, 2);
    LANES(WaveMultiPrefixBitAnd(x, set) & (T)15, 15, 15, 3, 2);
    LANES(WaveMultiPrefixBitOr(x, set), 0, 0, 3, 7);
    LANES(WaveMultiPrefixBitXor(x, set), 0, 0, 3, 5);
}

// A coarse derivative may come from either row or column, so only the fine ones get a surface that is not a plane.
template <typename T> void derivatives() {
    vector<T, 2> plane = vector<T, 2>(OWN(1, 4, -1, 2), 7);
    FLOATS(float4(ddx(plane), ddy(plane)), 3, 0, -2, 0);
    FLOATS(float4(ddx_coarse(plane), ddy_coarse(plane)), 3, 0, -2, 0);
#ifndef DXC_FOR_VULKAN // DXC's is invalid for 16 bits
    FLOATS(fwidth(plane).xyxy, 5, 0, 5, 0);
#endif
    T bent = (T)OWN(1, 4, 0, 9);
    LANES(ddx_fine(bent), 3, 3, 9, 9);
    LANES(ddy_fine(bent), -1, 5, -1, 5);
}
