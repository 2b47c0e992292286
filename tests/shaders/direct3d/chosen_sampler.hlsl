// Unlike other resources, a sampler may be chosen at run time.
//! models 6.6
Texture2D<float> ramp;            //! image ramp r32f 2x1 2.0 4.0
SamplerState nearest;
SamplerState smooth;              //! sampler smooth linear
RWStructuredBuffer<float> output; //! buffer output 0*2
//! only dxil

[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) {
    output[t] = ramp.SampleLevel(select(t == 0, smooth, nearest), 0.625, 0);
}

//! expect output 3.5 4.0
