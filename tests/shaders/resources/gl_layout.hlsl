//! only spirv
//! flags -fvk-use-gl-layout -Zpr
struct Pair { float a, b; };
struct Constants { float first; float3 aligned; Pair pair; float2x2 rows; };
ConstantBuffer<Constants> constants; //! buffer constants 1.0 _ _ _ 2.0 3.0 4.0 _ 5.0 6.0 _ _ 7.0 8.0 _ _ 9.0 10.0 _ _
RWStructuredBuffer<Constants> copy;  //! buffer copy 0*16

[numthreads(1, 1, 1)]
void main() { copy[0] = constants; }

//! expect copy 1.0 _ _ _ 2.0 3.0 4.0 5.0 6.0 _ 7.0 8.0 9.0 10.0
