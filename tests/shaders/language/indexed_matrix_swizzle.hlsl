// A swizzle takes a computed index, to read and to write: that of a matrix, and that of a texel.
StructuredBuffer<uint> input;      //! buffer input 1 2
RWStructuredBuffer<float> output;  //! buffer output 0*8
RWTexture2D<float4> image;         //! image image 1x1 1.0 2.0 3.0 4.0
groupshared float2x3 shared_matrix;

[numthreads(1, 1, 1)]
void main() {
    float2x3 m = {1, 2, 3, 4, 5, 6};
    output[0] = m._m00_m12_m10[input[0]];
    m._11_23_21[input[1]] = 9;
    shared_matrix = m;
    shared_matrix._m11_m02[input[0]] += 4;
    output[1] = shared_matrix._m01_m00_m10[input[1]];
    image[uint2(0, 0)].wxy[input[0]] = 7;
    for (uint i = 0; i < 6; i++)
        output[2 + i] = shared_matrix[i / 3][i % 3];
}

//! expect output 6.0 9.0 1.0 2.0 7.0 9.0 5.0 6.0
//! expect image 7.0 2.0 3.0 4.0
//! unlike-dxc it loses a write through an indexed swizzle
