// A template does not see what a later using-directive brings.
RWStructuredBuffer<uint> output; //! buffer output 0*2

namespace other { uint which(int) { return 1; } }
uint which(float) { return 2; }
template <typename T> uint ask(T x) { return which(x); }
using namespace other;

[numthreads(1, 1, 1)]
void main(uint t : SV_GroupIndex) {
    output[0] = ask((int)t);
    output[1] = which((int)t);
}

//! expect output 2 1
