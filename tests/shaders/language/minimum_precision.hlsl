// In SPIR-V the values are floats, but a constant that is converted gets the precision of a half.
RWStructuredBuffer<float> result; //! buffer result 0*3

static const float2 named = float2(0.1, 0.2);

[numthreads(1, 1, 1)]
void main() {
    min16float rounded = 0.1;
    result[0] = rounded;
    result[1] = ((min16float2)named).x;
    result[2] = min16float(2049);
}

//! tolerance 1e-7
//! expect result 0.0999755859 0.1|0.0999755859 2048.0
