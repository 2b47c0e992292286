// An if on a condition that differs between invocations becomes selects even if an arm divides. The values of the arm
// that is not taken must not reach the result.
StructuredBuffer<float> input;     //! buffer input 0.0 4.0 -1.0 16.0
RWStructuredBuffer<float> output;  //! buffer output 0*4

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    float x = input[i], y = 7;
    if (x > 0)
        y = sqrt(x) / x / (x * x);
    output[i] = y * 4096;
}

//! expect output 28672.0 128.0 28672.0 4.0
//! spirv: code 0 OpSelectionMerge
