#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Inputs { vec4 a, b; mat4 m; };
layout(binding = 1) buffer Floats { vec4 floats[]; };
//! buffer Inputs 0.6 -0.8 0.0 -2.5  0.0 1.0 0.0 0.5
//!               2.0 0.0 0.0 0.0  1.0 4.0 0.0 0.0  0.0 0.0 0.5 0.0  3.0 0.0 1.0 1.0
//! buffer Floats 0*60

void main() {
    int exponent;
    float mantissa = frexp(a.w, exponent), whole, fraction = modf(a.w, whole);
    floats[0] = vec4(mantissa, exponent, fraction, whole);
    floats[1] = vec4(reflect(a.xyz, b.xyz), length(a.xyw));
    floats[2] = vec4(refract(a.xyz, b.xyz, b.w), distance(a.xy, b.xy));
    floats[3] = vec4(refract(a.xyz, b.xyz, 4 * b.w), length(a.w));
    floats[4] = vec4(faceforward(a.xy, a.xy, b.xy), faceforward(a.xy, b.xy, b.xy));
    floats[5] = vec4(cross(a.xyw, b.xyw), normalize(a.w));
    floats[6] = vec4(atan(a.x, a.y), atan(a.y, a.w), atan(a.y, a.z), atan(a.x, b.w));
    floats[7] = vec4(atanh(a.x), radians(a.w), degrees(a.x), sign(a.w));
    floats[8] = vec4(mod(a.w, 2.0), step(a.x, b.w), smoothstep(0.0, 2.0, b.w), fma(a.w, b.w, a.x));
    floats[9] = vec4(exp(a.w), log(a.x), pow(b.w, a.w), inversesqrt(b.w));
    floats[10] = vec4(determinant(m), determinant(mat3(m)), determinant(mat2(m)), mix(2.0, 4.0, a.w));
    floats[11] = inverse(m)[3];
    floats[12] = m * a;
    floats[13] = a * m;
    floats[14] = vec4(outerProduct(a.xy, b.yw));
}

//! tolerance 1e-4
//! expect Floats -0.625 2.0 -0.5 -2.0  0.6 0.8 0.0 2.692582  0.3 -0.953939 0.0 1.897367  0.0 0.0 0.0 2.5
//!               0.6 -0.8 -0.6 0.8  2.1 -0.3 0.6 -1.0  2.498092 -2.831890 -1.570796 0.876058
//!               0.693147 -0.043633 34.377468 -1.0  1.5 0.0 0.15625 -0.65  0.082085 -0.510826 5.656854 1.414214
//!               4.0 4.0 8.0 -3.0  -1.5 0.0 -2.0 1.0  -7.1 -3.2 -2.5 -2.5  1.2 -2.6 0.0 -0.7  0.6 -0.8 0.3 -0.4
