// A tbuffer holds only words, of which wider and narrower numbers are made.
//! only dxil
//! flags -enable-16bit-types
tbuffer Rows { double wide; uint16_t4 narrow; uint16_t pair[2]; };
//! buffer Rows 2.5d 1s 2s 3s 4s  5s 9s _ _ _  6s 9s _ _ _
RWStructuredBuffer<float4> output;  //! buffer output 0*8

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) { output[i] = float4((float)wide, narrow.y, narrow[i + 2], pair[i]); }

//! expect output 2.5 2.0 3.0 5.0  2.5 2.0 4.0 6.0
