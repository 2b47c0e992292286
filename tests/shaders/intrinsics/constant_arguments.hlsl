// For Direct3D, an intrinsic on constants has the value of C's library, which the device might not compute.
//! only dxil
RWStructuredBuffer<float> reals;  //! buffer reals 0*9
RWStructuredBuffer<uint> words;   //! buffer words 0*4

static const float BASE = -2;

[numthreads(1, 1, 1)]
void main() {
    reals[0] = pow(-2, 3);
    reals[1] = pow(BASE, 5);
    reals[2] = pow(float2(-3, 2), 3).x;
    reals[3] = pow(float2(-3, 2), 3).y;
    reals[4] = atan2(0.0f, 0.0f);
    reals[5] = atan2(-0.0f, -1.0f);
    reals[6] = round(2.5f);
    reals[7] = clamp(0.0f, 3.0f, 1.0f);
    reals[8] = clamp(0, 3, 1);
    words[0] = asuint(exp(10.0f));
    words[1] = sqrt(2.0f) == 1.41421354f;
    words[2] = clamp(0u, 3u, 1u);
    words[3] = isnan(pow(BASE, 0.5f));
}

//! expect reals -8.0 -32.0 -27.0 8.0 0.0 -3.1415927 2.0 3.0 3.0
//! expect words 0x46ac14ee 1 1 1
