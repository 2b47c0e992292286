// The pointer to a texel is as little uniform as its image.
RWTexture2D<uint> counts[2]; //! image counts[0] r32u 3
                             //! image counts[1] r32u 4
RWStructuredBuffer<uint> output; //! buffer output 0*2

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) { InterlockedAdd(counts[NonUniformResourceIndex(id)][uint2(0, 0)], 1, output[id]); }

//! dxil: expect output 3 4
//! code 6 NonUniform
