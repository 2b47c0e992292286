// Each element of a flattened array has a binding of its own, and an index may still be computed.
//! only spirv
//! flags -fspv-flatten-resource-arrays
StructuredBuffer<int> input;    //! buffer input 0 1
Buffer<int> list[2];            //! buffer list[0] r32i 5
                                //! buffer list[1] r32i 7
RWStructuredBuffer<int> output; //! buffer output 0*2

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) { output[i] = list[input[i]][0] * 10 + list[1][0]; }

//! expect output 57 77
//! code 0 OpTypeArray
