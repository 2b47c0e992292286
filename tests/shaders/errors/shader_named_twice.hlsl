//! library
[shader("compute")] [numthreads(1, 1, 1)]
void work() {}

[shader("compute")] [numthreads(1, 1, 1)]
void work(uint i : SV_GroupIndex) {} //! error another compute shader named 'work'
//! only spirv
