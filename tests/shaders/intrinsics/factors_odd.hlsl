//! vertex vertex_main
//! hull hull_main
//! domain domain_main
//! fragment pixel_main
//! draw 1 patches 1
//! target colour 1x1
//! spirv: flags --beyond-dxc
//! buffer ones 1
//! buffer report -1
//! expect report 0
#define PARTITIONING "fractional_odd"
#define LEAST 1
#define MOST 63
#include "factors.hlsli"

float4 rounded(float4 factors) { return factors; }
