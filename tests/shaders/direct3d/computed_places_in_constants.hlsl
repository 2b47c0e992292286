// A constant buffer is read by rows, so a lane or column that is chosen at run time is picked from its words.
//! only dxil
//! flags -enable-16bit-types
cbuffer Constants {
    double2 wide;
    half4 narrow;
    int16_t2 shorts;
    uint lane;
};
//! buffer Constants 1.5d -2.5d  1.0h 2.0h 3.0h 4.0h  5s -6s  1
RWStructuredBuffer<float> output; //! buffer output 0*6

[numthreads(1, 1, 1)]
void main() {
    output[0] = (float)wide[lane];
    output[1] = (float)wide[lane - 1];
    output[2] = narrow[lane];
    output[3] = narrow[lane + 1];
    output[4] = narrow[lane + 2];
    output[5] = shorts[lane];
}

//! expect output -2.5 1.5 2.0 3.0 4.0 -6.0
