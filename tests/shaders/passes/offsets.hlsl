// An offset must end as a constant, even if that takes unrolling a loop that did not ask for it.
Texture2D<float> source;          //! image source r32f 3x1 1.0 2.0 4.0
SamplerState nearest;
RWStructuredBuffer<float> output; //! buffer output 0

float tap(int2 offset) {
    return source.SampleLevel(nearest, 0.5, 0, offset);
}

[numthreads(1, 1, 1)]
void main() {
    float sum = 0;
    for (int x = -1; x <= 1; x++)
        sum = 10 * sum + tap(int2(x, 0));
    output[0] = sum;
}

//! expect output 124.0
//! code ConstOffset
//! spirv: unlike-dxc its SPIR-V is invalid
