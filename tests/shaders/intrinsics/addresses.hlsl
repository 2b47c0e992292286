// Memory that is reached by its address.
//! only spirv
//! flags -enable-16bit-types
#define NOTHING_FOLDS
#include "check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0
StructuredBuffer<uint64_t> addresses; //! buffer addresses &memory
//! buffer memory 1.5 -2.5 7 0  0*4

struct Base { float first; };
struct Derived : Base { float second; };

template <typename T> void round_trip(T value) {
    vk::RawBufferStore<T>(addresses[0] + 24, value, 8);
    EXACT(vk::RawBufferLoad<T>(addresses[0] + 24, 8), value);
}

void test() {
    uint64_t start = addresses[0];
    FLOATS(float4(vk::RawBufferLoad<float2>(start), vk::RawBufferLoad(start + 8), 0), 1.5, -2.5, 7, 0);
    round_trip(one > 0);
    round_trip(given((int16_t)-2));
    round_trip(given((uint16_t)0x8001));
    round_trip(given((float16_t)-INF));
    round_trip(given(-2));
    round_trip(given(0x80000001u));
    round_trip(given(-2.5f));
    round_trip(given(-0x100000002ll));
    round_trip(given(1e300L));
    round_trip(given(0x8000000000000001ull));
    vk::RawBufferStore<float>(start + 12, 9.5);

    vk::BufferPointer<Derived, 8> derived = vk::BufferPointer<Derived, 8>(start);
    EXACT(vk::static_pointer_cast<Base>(derived).Get().first, 1.5f);
    uint2 words = vk::reinterpret_pointer_cast<uint2, 4>(derived).Get();
    EXACT(words.y, 0xc0200000u);
}

//! expect memory 1.5 -2.5 7 9.5  0 0 1 0x80000000
