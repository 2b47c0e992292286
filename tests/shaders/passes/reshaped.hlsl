// Code that is moved or unrolled for DXIL alone.
//! only dxil
//! unlike-dxc DXC refuses to compute with what is never written.
cbuffer Limits { uint low, high; };  //! buffer Limits 2 5
StructuredBuffer<float> input;       //! buffer input 1.0 2.0 3.0 4.0
RWStructuredBuffer<float> output;    //! buffer output 0*16

float first_above(float limit, uint count) {
    for (uint i = 0; i < count; i++) {
        if (input[i] > limit)
            return i * 10 + limit;
    }
    return -1;
}

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
    float squares[5], total = 0;
    for (uint i = 0; i < 4; i++)
        squares[i] = input[i] * input[i];
    for (uint k = 0; k < 5; k++) {
        float term = squares[k] * (k + index);
        total += k < low * 2 ? term : 0;
    }
    float unset;
    for (uint turn = 0; turn < 2; turn++)
        unset += input[turn];
    output[index] = index < high ? total : unset;

    output[4 + index] = first_above(index + 1, high - 1);

    if (index >= low && index * 2 < high)
        output[8 + index] = sqrt(input[3] * index * 2);
    else
        output[12 + index] = 1 + sqrt(input[3] * index * 2) * (index == 0);
}

//! expect output 70.0 100.0 130.0 160.0  11.0 22.0 33.0 -1.0  0.0 0.0 4.0 0.0  1.0 1.0 0.0 1.0
//! code 0 alloca
//! code 1 @dx.op.unary.f32(i32 24
