Texture2D<float> red, green;
RWStructuredBuffer<float> output;

[numthreads(1, 1, 1)]
void main() {
    Texture2D<float> source = red;
    for (uint i = 0; output[i] > 0; i++) {
        output[i] = source[uint2(0, 0)]; //! error depends on a loop
        source = green;
    }
}
