// In HLSL 2016, a small whole power is made of products, so that its base may be negative.
//! only dxil
//! flags -HV 2016
StructuredBuffer<float> given;    //! buffer given -2.0 2.0
RWStructuredBuffer<float> result; //! buffer result 0*7

[numthreads(1, 1, 1)]
void main() {
    float x = given[0];
    result[0] = pow(x, 3);
    result[1] = pow(x, -2);
    result[2] = pow(x, 5);
    result[3] = pow(x.xx, 7).y;
    result[4] = pow(x, 7);
    result[5] = pow(given[1], 2.5);
    result[6] = pow(given[1].xx, float2(2, 3)).y;
}

//! expect result -8.0 0.25 -32.0 -128.0 nan 5.656854 8.0
