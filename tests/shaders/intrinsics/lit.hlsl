// The specular term is a power, as Direct3D defines it. DXC's SPIR-V multiplies instead.
StructuredBuffer<float3> given;    //! buffer given 0.5 0.5 3.0 _  -0.5 0.5 3.0 _
RWStructuredBuffer<float4> result; //! buffer result 0*8

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) { result[i] = lit(given[i].x, given[i].y, given[i].z); }

//! expect result 1.0 0.5 0.125 1.0  1.0 0.0 0.0 1.0
