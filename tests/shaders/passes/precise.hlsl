// What feeds a precise variable, even through a call, is neither simplified nor fused.
StructuredBuffer<float> input;    //! buffer input 2.0 3.0
RWStructuredBuffer<float> output; //! buffer output 0*2

float scaled(float x, float by) {
    return x * by;
}

[numthreads(1, 1, 1)]
void main() {
    precise float kept = scaled(input[0], 0);
    output[0] = kept;
    output[1] = scaled(input[1], 1) + 0;
}

//! expect output 0.0 3.0
//! code 1 NoContraction
//! code 1 OpFMul
//! code 0 OpFAdd
