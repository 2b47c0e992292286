//! mesh main
[outputtopology("triangle")] [numthreads(1, 1, 1)]
void main(out vertices float4 corners[3] : SV_Position) {} //! error must have 'out vertices' and 'out indices'
