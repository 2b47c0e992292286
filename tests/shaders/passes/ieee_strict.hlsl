// Under -Gis all arithmetic is precise, that of intrinsics too.
//! flags -Gis
StructuredBuffer<float2> input;   //! buffer input 1.0 2.0 inf 3.0
RWStructuredBuffer<float> output; //! buffer output 0*4

[numthreads(1, 1, 1)]
void main() {
    float2 finite = input[0], infinite = input[1];
    output[0] = mul(finite, float2x2(finite, finite)).y;
    output[1] = dot(finite, finite);
    output[2] = lerp(finite.x, infinite.x, 0);
    output[3] = (infinite * 0).x;
}

//! expect output 6.0 5.0 _|nan _|nan
//! code 4 NoContraction
//! dxil: code 0 fast
