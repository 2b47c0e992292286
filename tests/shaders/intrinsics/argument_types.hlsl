// Which types a call works in, when its arguments differ or are literals.
#include "check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
template <typename Want, typename Got> bool has_type(Got value) { return Same<Want, Got>::value; }
#define TYPE(call, ...) EXACT((has_type<__VA_ARGS__>(call)), true)

enum Size { SMALL = 3, LARGE = 8 };

void types() {
    int i = given(-3);
    uint u = given(5u);
    min16float m = given((min16float)2);
    float4 v = given(float4(1, 2, 3, 4));
    TYPE(max(i, u), uint);
    TYPE(max(i, 0.5), float);
    TYPE(max(m, 1), min16float);
    TYPE(max(i > 0, u > 0), float);
    TYPE(max(SMALL, LARGE), float);
    TYPE(max(SMALL, i), int);
    TYPE(sqrt(i), float);
    TYPE(pow(2, 3) * m, float);
    TYPE(pow(2.0, 3) * m, min16float);
    TYPE(normalize(v.x), float1);
    TYPE(sign(v), int4);
    TYPE(firstbithigh(i), uint);
    TYPE(reversebits((min16uint)u), int);
    // Of two sizes the smaller counts, even that of a vector of one.
    TYPE(min(v, v.xy), float2);
    TYPE(min(v, (float1)v.x), float1);
    TYPE(min((float2x3)v.x, (float3x2)v.y), float2x2);
    // The out argument has its say too.
    float whole;
    TYPE(modf(m, whole), float);
}

// An integer is unsigned unless it is negated, and has 64 bits if it needs them.
void literals() {
    INTS(int4(firstbithigh(0x80000000), firstbithigh(-2), firstbithigh(0xffffffff), sign(0xffffffff)), 31, 0, 31, 1);
    EXACT(countbits(0x300000001), 3u);
    double chosen = select(given(1) > 0, 0.1, 0.2);
    EXACT(chosen, 0.1L);
}

void test() {
    types();
    literals();
}
