// Under HLSL 2016 a small whole power is multiplied out, so its base may be negative.
//! only dxil
//! flags -HV 2016
StructuredBuffer<float> input;    //! buffer input -2.0
RWStructuredBuffer<float> output; //! buffer output 0*8

[numthreads(1, 1, 1)]
void main() {
    float x = input[0];
    output[0] = pow(x, 1);
    output[1] = pow(x, 3);
    output[2] = pow(x, 6);
    output[3] = pow(x, -3);
    output[4] = pow(x, 7);
    output[5] = pow(x.xx, 7).y;
    output[6] = pow(x, -5);
    output[7] = pow(x.xx, float2(2, 3)).x;
}

//! expect output -2.0 -8.0 64.0 -0.125 nan -128.0 nan nan
