// Shared by HLSL and GLSL.
#ifndef COLOR_INC
#define COLOR_INC

#ifdef __HLSL_VERSION
#define vec3 float3
#endif

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

#endif
