// The extension is newer than some validators, also after spirv-opt has run.
//! flags --optimizer-passes=--eliminate-dead-code-aggressive
RWStructuredBuffer<float> output;  //! buffer output 0*4

[numthreads(2, 2, 1)]
void main(uint2 id : SV_GroupThreadID) { output[2 * id.y + id.x] = ddx(3.0 * id.x); }

//! code 1 SPV_KHR_compute_shader_derivatives
//! expect output 3.0*4
