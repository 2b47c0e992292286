//! vertex vertex_main
//! hull hull_main
//! domain domain_main
//! fragment pixel_main
//! draw 1 patches 1
//! target colour 1x1
//! only dxil
// DXC rounds every factor to 0, and a flag in Kiln's spelling keeps it out of this test.
//! flags --beyond-dxc
//! buffer ones 1
//! buffer report -1
//! expect report 0
#define PARTITIONING "pow2"
#define LEAST 1
#define MOST 64
#include "factors.hlsli"

float4 rounded(float4 factors) { return exp2(ceil(log2(factors))); }
