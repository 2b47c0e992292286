// NonUniform follows an index through variables and calls to the chain, the handle and the sampled image.
Texture2D<float> layers[2];       //! image layers[0] r32f 3.0
                                  //! image layers[1] r32f 4.0
SamplerState nearest;
RWStructuredBuffer<float> output; //! buffer output 0*2

float fetch(uint index) {
    Texture2D<float> source = layers[index];
    return source.SampleLevel(nearest, 0.5, 0);
}

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint index = NonUniformResourceIndex(id);
    output[id] = fetch(index);
}

//! expect output 3.0 4.0
// Four decorations and two capabilities:
//! code 6 NonUniform
