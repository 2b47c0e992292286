// A tbuffer is read in rows of four words, as a cbuffer is.
//! only dxil
tbuffer Rows { float first; int2 pair; float2 list[2]; uint last; };
//! buffer Rows 0.5 -2 3 _  4.0 5.0 _ _  6.0 7.0 8 _
RWStructuredBuffer<float4> output;  //! buffer output 0*8

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) { output[i] = float4(first, pair[i], list[i].y, last); }

//! expect output 0.5 -2.0 5.0 8.0  0.5 3.0 7.0 8.0
