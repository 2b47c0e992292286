// Functions of literals are worked out in double precision, so little is lost when their results nearly cancel.
//! only dxil
RWStructuredBuffer<float> result; //! buffer result 0*2

[numthreads(1, 1, 1)]
void main() {
    result[0] = (rcp(3.0) - 0.33333333) * 1e9;
    result[1] = (log10(2.0) - 0.30102999) * 1e9;
}

//! expect result 3.333333 5.663981
