// The validator refuses these operations on a constant infinity, so the compiler gives their results.
//! only dxil
RWStructuredBuffer<float> output; //! buffer output 0*5

[numthreads(1, 1, 1)]
void main() {
#ifdef REFERENCE_COMPILER // which works them out only for a literal
#define infinity 1.#INF
#else
    float infinity = 1.#INF;
#endif
    output[0] = asin(infinity);
    output[1] = acos(-infinity);
    output[2] = log2(infinity);
    output[3] = log2(-infinity);
    output[4] = log(infinity);
}

//! expect output nan nan inf nan inf
