// What only dead code needs is not declared.
RWStructuredBuffer<float> result;
Texture1D<float> line_texture;
static const bool precise_sums = false;

[numthreads(1, 1, 1)]
void main() {
    double unused = result[1];
    result[0] = precise_sums ? WaveActiveSum(line_texture[0]) : 1;
}

//! code 1 OpCapability
