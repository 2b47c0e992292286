#include "byte_matrices.hlsli"
//! buffer source 1.0 2.0 3.0 4.0
//! buffer result 0*18
//! spirv: expect result 3.0*8  _ _  1.0 3.0 2.0 4.0  1.0 3.0 2.0 4.0
//! dxil: expect result 2.0 3.0 2.0 3.0  3.0 2.0 3.0 2.0  _ _  1.0 2.0 3.0 4.0  1.0 2.0 3.0 4.0
