//! flags -enable-16bit-types
#define NOTHING_FOLDS
#include "../intrinsics/check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
ByteAddressBuffer source;  //! buffer source 1..6 -2.5h 0x8001s 0 -2.5d 0x8000000000000001l
RWByteAddressBuffer bytes; //! buffer bytes 0*16

// Each is stored one element in, between two that it must leave alone.
template <typename T> void round_trip(T value) {
    uint size = sizeof(T) * one;
    bytes.Store4(0, 0);
    bytes.Store4(16, 0);
    bytes.Store<T>(size, value);
    EXACT(bytes.Load<T>(size), value);
    EXACT(any(bytes.Load<T>(0)) || any(bytes.Load<T>(2 * size)), false);
}

void test() {
    uint at = 4 * one, size;
    UINTS(uint4(source.Load(at), source.Load3(at + 4)), 2, 3, 4, 5);
    UINTS(uint4(source.Load2(at), source.Load4(at).zw), 2, 3, 4, 5);
    FLOATS(float4(source.Load<float16_t>(24), source.Load<int16_t>(22 + at), source.Load<uint16_t>(26), source.Load<double>(32)), -2.5, -32767, 32769, -2.5);
    EXACT(source.Load<uint64_t>(40), 0x8000000000000001ull);
    EXACT(source.Load<bool>(at), true);
    source.GetDimensions(size);
    EXACT(size, 48u);
    round_trip(one > 0);
    round_trip(given((int16_t)-2));
    round_trip(given((uint16_t)0x8001));
    round_trip(given((float16_t)-INF));
    round_trip(given(-2));
    round_trip(given(0x80000001u));
    round_trip(given(-2.5f));
    round_trip(given(-0x100000002ll));
    round_trip(given(0x8000000000000001ull));
    round_trip(given(1e300L));
    bytes.Store(0, 9);
    bytes.Store4(at, uint4(1, 2, 3, 4));
    bytes.Store3(16 + at, uint3(5, 6, 7));
    bytes.Store2(28 + at, 8.5);
    bytes.Store(36 + at, 1.5);
    bytes.Store(40 + at, one > 0);
}

//! expect bytes 9 1..8 8 1.5 1 0
