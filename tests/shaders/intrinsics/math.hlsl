StructuredBuffer<float> given;    //! buffer given -1.25 2.5 4.0 0.5
RWStructuredBuffer<float> result; //! buffer result 0*32

static uint next;
void put(float value) { result[next++] = value; }

[numthreads(1, 1, 1)]
void main() {
    float a = given[0], b = given[1], c = given[2], d = given[3], whole, exponent, sine, cosine;
    put(abs(a)); put(sign(a)); put(floor(a)); put(ceil(a)); put(trunc(a)); put(round(b)); put(frac(a));
    put(fmod(a * 3, 2)); put(modf(a, whole)); put(whole);
    put(frexp(c * 3, exponent)); put(exponent); put(ldexp(b, c));
    put(rsqrt(c)); put(rcp(c)); put(log10(b * 40)); put(pow(c, d)); put(mad(a, c, b));
    put(lerp(b, c, d)); put(step(b, c)); put(smoothstep(0, 2, d)); put(saturate(a)); put(clamp(c, a, b));
    sincos(radians(d * 60), sine, cosine);
    put(sine);
    put(degrees(atan2(c, -c)));
    put(length(float2(3, c))); put(cross(float3(c, 0, 0), float3(0, d, 0)).z);
    put(reflect(float2(d, -d), float2(0, 1)).y); put(dst(float4(0, b, c, 0), float4(0, c, 0, d)).y);
    put(isnan(a) + isinf(1 / (c - 4)) * 2 + isfinite(b) * 4);
    put(select(float2(a, b) > 0, 10, float2(1, 2)).x); put(dot(int2(c, 3), int2(2, b)));
}

//! tolerance 1e-3
//! expect result 1.25 -1.0 -2.0 -1.0 -1.0 2.0 0.75  -1.75 -0.25 -1.0  0.75 4.0 40.0  0.5 0.25 2.0 2.0 -2.5
//! 3.25 1.0 0.15625 0.0 2.5  0.5 135.0  5.0 2.0 0.5 10.0  6.0 1.0 14.0
