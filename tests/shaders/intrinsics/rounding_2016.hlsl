// In HLSL 2016 for Direct3D, a constant's half is rounded away from zero, and any other to the even number.
//! only dxil
//! flags -HV 2016
RWStructuredBuffer<float> reals;  //! buffer reals 2.5 0 0

[numthreads(1, 1, 1)]
void main() {
    reals[0] = round(reals[0]);
    reals[1] = round(2.5);
    reals[2] = round(-0.5f);
}

//! expect reals 2.0 3.0 -1.0
