// What every generated shader starts with.

// DXC gives some unrolled loops' counters, and some uses of a null struct, the wrong value.
#ifdef REFERENCE_COMPILER
#define UNROLL
#define ZERO (thread >> 8)
#else
#define UNROLL [unroll]
#define ZERO 0
#endif

// DXC's SPIR-V compares and widens the values of an unsigned enumeration as signed.
#ifdef REFERENCE_COMPILER
#define UNDERLYING(Type, value) (Type)value
#else
#define UNDERLYING(Type, value) value
#endif

// For DXIL, DXC simplifies a comparison as if no signed operation before it could overflow.
#if defined(REFERENCE_COMPILER) && !defined(__spirv__)
#define WRAPPED(Type, ...) ((__VA_ARGS__) ^ (Type)opaque_zero)
#else
#define WRAPPED(Type, ...) (__VA_ARGS__)
#endif

// DXC's SPIR-V does not copy a static argument, or a variable that is given twice, in and out.
#ifdef __spirv__
#define ALIAS(place, spare) spare
#else
#define ALIAS(place, spare) place
#endif

// Both DXC's SPIR-V and Debian 12's lavapipe move a wave operation before a break out of its loop.
#ifdef __spirv__
#define LEAVE(done) done = true
#else
#define LEAVE(done) break
#endif

struct Record { uint4 m0; int m1[4]; };
StructuredBuffer<uint> input, other_input;
StructuredBuffer<Record> records;
RWStructuredBuffer<uint> scratch, output, target_output;
static uint thread, trace, opaque_zero;

void note(uint value) { trace = (trace ^ value ^ (trace >> 13)) * 16777619u + 1u; }

// Direct3D defines an unsigned division by zero, but DXC's optimiser assumes that there is none.
#if defined(__spirv__) || defined(REFERENCE_COMPILER)
uint quotient(uint a, uint b) { return b != 0u ? a / b : ~0u; }
uint remainder(uint a, uint b) { return b != 0u ? a % b : ~0u; }
#else
uint quotient(uint a, uint b) { return a / (b + opaque_zero); }
uint remainder(uint a, uint b) { return a % (b + opaque_zero); }
#endif

template <typename T> T choose(bool first, T a, T b) {
    if (first)
        return a;
    return b;
}

template <typename T, int N> T last_of(vector<T, N> values) { return values[N - 1]; }

template <typename T> struct Box {
    T value;
    T get() { return value; }
    void set(T given) { value = given; }
    Box<T> operator+(Box<T> other) {
        Box<T> greater = {max(value, other.value)};
        return greater;
    }
};

template <typename T> Box<T> box(T value) {
    Box<T> result;
    result.set(value);
    return result;
}

template <typename T> struct Rank { static const uint value = 1; };
template <typename T, int N> struct Rank<vector<T, N> > { static const uint value = 10 * N; };
template <> struct Rank<uint> { static const uint value = 2; };
template <typename T> uint rank_of(T unused) { return Rank<T>::value; }
