cbuffer Constants { uint value : packoffset(c0.y) : packoffset(c1.z); }; //! buffer Constants 0..7
RWStructuredBuffer<uint> output;                                         //! buffer output 0

[numthreads(1, 1, 1)]
void main() { output[0] = value; }
//! expect output 1|6
