// Shared by the HLSL and the GLSL. Each is three numbers, for a float3 or a vec3.
#define SUN_COLOR 3.2, 2.7, 2.1
#define SKY_COLOR 0.16, 0.24, 0.42
#define HORIZON_COLOR 0.85, 0.55, 0.38
#define GLAZE_COLOR 0.02, 0.28, 0.36
#define CLAY_COLOR 0.72, 0.33, 0.16
#define TURN 6.2831853
