//! mesh main
[outputtopology("triangle")] //! error those of a line
[numthreads(1, 1, 1)]
void main(out indices uint2 lines[1]) {}
