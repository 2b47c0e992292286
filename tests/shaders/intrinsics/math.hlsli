// The mathematical intrinsics. T is a scalar, a vector of four or a 2x2 matrix, and S is a scalar.
#include "check.hlsli"

#define IN(...) given((T)float4(__VA_ARGS__))
#define WHOLE(...) given((T)int4(__VA_ARGS__))
#define PI 3.14159265

template <typename T> void rounding() {
    T x = IN(-1.5, 2.5, -0.25, INF);
    FLOATS(ceil(x), -1, 3, 0, INF);
    FLOATS(floor(x), -2, 2, -1, INF);
    FLOATS(round(x), -2, 2, 0, INF);
    FLOATS(trunc(x), -1, 2, 0, INF);
#ifndef DXC_FOR_DIRECT3D // DXC folds the fraction of -1.25 to 0.25
    FLOATS(frac(IN(-1.25, 2.5, 0, -3)), 0.75, 0.5, 0, 0);
#endif
    NEAR(fmod(IN(-7.5, 7.5, -7.5, 0), IN(2, -2, -2, 3)), -1.5, 1.5, -1.5, 0);
    T whole;
    FLOATS(modf(IN(-1.25, 2.5, 0, -3), whole), -0.25, 0.5, 0, 0);
    FLOATS(whole, -1, 2, 0, -3);
}

template <typename T> void trigonometry() {
    T angle = IN(-PI / 6, 0, PI / 4, 2 * PI / 3), sine, cosine;
    NEAR(sin(angle), -0.5, 0, 0.707107, 0.866025);
    NEAR(cos(angle), 0.866025, 1, 0.707107, -0.5);
    NEAR(tan(angle), -0.577350, 0, 1, -1.732051);
    sincos(angle, sine, cosine);
    NEAR(sine, -0.5, 0, 0.707107, 0.866025);
    NEAR(cosine, 0.866025, 1, 0.707107, -0.5);
    NEAR(degrees(angle), -30, 0, 45, 120);
    NEAR(radians(IN(-90, 0, 45, 360)), -PI / 2, 0, PI / 4, 2 * PI);
    T x = IN(-0.5, 0, 1, -1);
    NEAR(asin(x), -PI / 6, 0, PI / 2, -PI / 2);
    NEAR(acos(x), 2 * PI / 3, PI / 2, 0, PI);
    NEAR(atan(IN(-1, 0, 1.732051, INF)), -PI / 4, 0, PI / 3, PI / 2);
    NEAR(atan2(IN(1, -1, -1, 2), IN(-1, -1, 1, 2)), 3 * PI / 4, -3 * PI / 4, -PI / 4, PI / 4);
    NEAR(atan2(IN(-3, 3, 0, 0), IN(0, 0, 2, -2)), -PI / 2, PI / 2, 0, PI);
    NEAR(sinh(x), -0.521095, 0, 1.175201, -1.175201);
    NEAR(cosh(x), 1.127626, 1, 1.543081, 1.543081);
    NEAR(tanh(x), -0.462117, 0, 0.761594, -0.761594);
}

template <typename T> void powers() {
    NEAR(exp(IN(-1, 0, 2, -INF)), 0.367879, 1, 7.389056, 0);
    NEAR(exp2(IN(-1, 0, 3.5, -INF)), 0.5, 1, 11.313708, 0);
    T x = IN(0.25, 1, 100, 8);
    NEAR(log(x), -1.386294, 0, 4.605170, 2.079442);
    NEAR(log2(x), -2, 0, 6.643856, 3);
    NEAR(log10(x), -0.602060, 0, 2, 0.903090);
    NEAR(pow(IN(4, 9, 0, 2), IN(-0.5, 1.5, 2, 0)), 0.5, 27, 0, 1);
    NEAR(sqrt(IN(6.25, 0, 2, 256)), 2.5, 0, 1.414214, 16);
    NEAR(rsqrt(IN(4, 0.25, 2, INF)), 0.5, 2, 0.707107, 0);
    NEAR(ldexp(IN(-3, 5, 0, 1), IN(2, -1, 4, 0.5)), -12, 2.5, 0, 1.414214);
#ifndef DXC_FOR_DIRECT3D // the validator refuses the logarithm of a constant infinity
    FLOATS(log2(IN(0, INF, 0, INF)), -INF, INF, -INF, INF);
#endif
    FLOATS(sqrt(IN(INF, 0, INF, 0)), INF, 0, INF, 0);
}

template <typename T> void classes() {
    T x = IN(NAN, -INF, 0, -2.5);
    INTS(isnan(x), 1, 0, 0, 0);
    INTS(isinf(x), 0, 1, 0, 0);
    INTS(isfinite(x), 0, 0, 1, 1);
    INTS(isnormal(x), 0, 0, 0, 1);
}

template <typename T> void interpolation() {
    FLOATS(lerp(IN(-2, 1, 1, 4), IN(6, 3, 3, 8), IN(0.25, 0, 1, -0.5)), 0, 1, 3, 2);
    FLOATS(step(IN(1, 1, -1, INF), IN(1, 0.5, 0, 9)), 1, 0, 1, 0);
    NEAR(smoothstep(IN(-1, 0, 0, 2), IN(3, 1, 1, 4), IN(0, -5, INF, 3)), 0.15625, 0, 1, 0.5);
}

// Those that take no doubles.
template <typename T> void short_floats() {
    rounding<T>();
    trigonometry<T>();
    powers<T>();
#if !defined(DXC_FOR_DIRECT3D) || !defined(MINIMUM) // DXC's are invalid for minimum precision
    classes<T>();
#endif
    interpolation<T>();
}

template <typename T> void any_floats() {
    FLOATS(abs(IN(-1.5, 0, 2, -INF)), 1.5, 0, 2, INF);
    INTS(sign(IN(-0.25, 0, INF, -0.0)), -1, 0, 1, 0);
    FLOATS(min(IN(-1, NAN, 3, -INF), IN(2, 5, NAN, 0)), -1, 5, 3, -INF);
    FLOATS(max(IN(-1, NAN, 3, INF), IN(2, 5, NAN, 0)), 2, 5, 3, INF);
    FLOATS(clamp(IN(-3, 0.5, INF, -INF), IN(-1, -1, -1, 2), IN(1, 1, 4, 3)), -1, 0.5, 4, 2);
    FLOATS(saturate(IN(-3, 0.25, INF, 1.5)), 0, 0.25, 1, 1);
    FLOATS(mad(IN(-1.5, 0, 2, 1), IN(2, 7, 0.25, INF), IN(1, -4, 3, 1)), -2, -4, 3.5, INF);
    NEAR(rcp(IN(-4, 0.5, 3, INF)), -0.25, 2, 0.333333, 0);
    FLOATS(rcp(IN(0, 0, 0, 0)), INF, INF, INF, INF);
#ifndef __spirv__ // which leaves these undefined
    FLOATS(saturate(IN(NAN, NAN, NAN, NAN)), 0, 0, 0, 0);
    FLOATS(clamp(IN(NAN, 0, 9, 2), IN(2, 3, 3, 3), IN(4, 1, 1, 1)), 2, 1, 1, 1);
    INTS(sign(IN(NAN, NAN, NAN, NAN)), 0, 0, 0, 0);
#endif
}

template <typename S> void geometry() {
    typedef vector<S, 2> S2;
    typedef vector<S, 3> S3;
    typedef vector<S, 4> T;
    T a = IN(1, -2, 2, 4), b = IN(-1, 1, 8, 4), up = IN(0, 1, 0, 0);
    NEAR(T(length(a), length(a.xyz), length(a.y), length(a.xx - a.xx)), 5, 3, 2, 0);
    NEAR(T(distance(a, b), distance(a.xy, b.xy), distance(a.z, b.z), distance(a, a)), 7, 3.605551, 6, 0);
    NEAR(normalize(a), 0.2, -0.4, 0.4, 0.8);
    NEAR(T(normalize(a.xyz), normalize(a.y)), 0.333333, -0.666667, 0.666667, -1);
    FLOATS(T(cross(a.xyz, b.xyz), 0), -18, -10, -1, 0);
    FLOATS(reflect(a, up), 1, 2, 2, 4);
    FLOATS(T(faceforward(a.xy, a.xy, up.xy), faceforward(a.xy, b.xy, up.xy)), 1, -2, -1, 2);
    S2 ray = IN(0.6, -0.8, 0, 0).xy;
    NEAR(T(refract(ray, up.xy, given((S)0.5)), refract(ray, up.xy, given((S)2))), 0.3, -0.953939, 0, 0);
#ifndef DXC_FOR_VULKAN // DXC multiplies by the exponent
    NEAR(lit(given((S)0.25), given((S)0.5), given((S)3)), 1, 0.25, 0.125, 1);
    FLOATS(lit(a.y, a.x, a.z), 1, 0, 0, 1);
    FLOATS(lit(a.z, a.y, a.z), 1, 2, 0, 1);
#endif
#ifndef __spirv__
    EXACT(isnan(lit(given((S)NAN), a.x, a.z).y), true);
#endif
    matrix<S, 4, 4> m = {a, b, up, IN(3, 0, 1, 1)};
    NEAR(T(determinant((matrix<S, 2, 2>)m), determinant((matrix<S, 3, 3>)m), determinant(m), 0), -1, -10, 70, 0);
}

// With numbers that every type has.
template <typename S> void products() {
    typedef vector<S, 4> T;
    T a = WHOLE(1, 2, 3, 4), b = WHOLE(5, 0, 7, 2);
    matrix<S, 2, 2> square = (matrix<S, 2, 2>)a;
    matrix<S, 2, 3> wide = {b, a.yz};
    INTS(T(dot(a, b), dot(a.xyz, b.xyz), dot(a.zw, b.zw), dot(a.y, b.z)), 34, 26, 29, 14);
#ifndef REFERENCE_COMPILER // DXC crashes on it for integers
    INTS(dst(a, b.wzyx), 1, 14, 3, 5);
#endif
    INTS(T(mul(a.y, b.z), mul(a.y, b.zw), mul(a, b)), 14, 14, 4, 34);
    INTS(mul(square, b.z), 7, 14, 21, 28);
    INTS(T(mul(b.zw, square), mul(square, b.zw)), 13, 22, 11, 29);
    INTS(T(mul(a.xy, wide), mul(wide, a.xyz).y), 9, 4, 13, 15);
    INTS(T(mul(square, wide)[1], mul(wide, transpose(wide))._12), 23, 8, 33, 31);
    INTS(transpose(square), 1, 3, 2, 4);
}

template <typename T> void choices() {
    INTS(select(given(int4(1, 0, 0, 1)) != 0, WHOLE(1, 0, 1, 0), WHOLE(0, 1, 0, 1)), 1, 1, 0, 0);
    INTS(int4(all(WHOLE(1, 1, 1, 1)), all(WHOLE(1, 1, 1, 0)), any(WHOLE(0, 0, 0, 1)), any(WHOLE(0, 0, 0, 0))), 1, 0, 1, 0);
}

template <typename T> void signed_integers(T least) {
    T most = -(least + (T)1);
    INTS(abs(WHOLE(-7, 0, 9, -1)), 7, 0, 9, 1);
    INTS(sign(WHOLE(-7, 0, 9, -1)), -1, 0, 1, -1);
    INTS(min(WHOLE(-7, 0, 9, -1), WHOLE(3, -2, 9, -5)), -7, -2, 9, -5);
    INTS(max(WHOLE(-7, 0, 9, -1), WHOLE(3, -2, 9, -5)), 3, 0, 9, -1);
    INTS(clamp(WHOLE(-7, 0, 9, -1), WHOLE(-3, -3, -3, 2), WHOLE(4, 4, 4, 5)), -3, 0, 4, 2);
    INTS(mad(WHOLE(-7, 0, 9, -1), WHOLE(3, 5, -2, -5), WHOLE(1, -4, 2, 0)), -20, -4, -16, 5);
    INTS(sign(abs(given(-most)) - most), 0, 0, 0, 0);
    INTS(sign(max(given(least), given(most)) - most), 0, 0, 0, 0);
}

// `high` has the highest bit that the type promises.
template <typename T> void unsigned_integers(T high) {
    T big = given(high) + WHOLE(1, 2, 3, 4), small = WHOLE(5, 0, 6, 7);
    INTS(abs(big) - high, 1, 2, 3, 4);
    INTS(sign(big * WHOLE(1, 0, 1, 0)), 1, 0, 1, 0);
    INTS(min(big, small), 5, 0, 6, 7);
    INTS(max(big, small) - high, 1, 2, 3, 4);
    INTS(clamp(big, small, small + (T)10), 15, 10, 16, 17);
    INTS(mad(small, small, big) - high, 26, 2, 39, 53);
}
