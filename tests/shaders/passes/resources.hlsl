// Resources in variables, structs, arrays and results, and choices between them.
//! dxil: flags --beyond-dxc
Texture2D<float> red, green;     //! image red r32f 1.0
                                 //! image green r32f 2.0
Texture2D<float> layers[2];      //! image layers[0] r32f 3.0
                                 //! image layers[1] r32f 4.0
SamplerState nearest;
RWStructuredBuffer<float> first; //! buffer first 0*6
RWStructuredBuffer<float> second; //! buffer second 0*6
[[vk::push_constant]] struct { uint zero, one; } given; //! push 0 1

struct Material {
    Texture2D<float> textures[2];
    float scale;
};

float fetch(Texture2D<float> source) {
    return source.SampleLevel(nearest, 0.5, 0);
}

Texture2D<float> layer(uint which) {
    if (which == 0)
        return layers[given.zero];
    return layers[1];
}

Texture2D<float> any_of_three(uint which) {
    switch (which) {
    case 0: return red;
    case 1: return layers[which];
    }
    return green;
}

[numthreads(1, 1, 1)]
void main() {
    RWStructuredBuffer<float> output = first;
    if (given.one)
        output = second;
    Material material;
    material.textures[0] = red;
    material.textures[1] = green;
    material.scale = 0;
    for (uint i = 0; i <= given.one; i++)
        material.scale += fetch(material.textures[i]) * 10;
    output[0] = material.scale;
    output[1] = fetch(layer(given.zero));
    output[2] = fetch(layer(given.one));
    output[3] = fetch(any_of_three(given.one));
    output[4] = fetch(any_of_three(given.one + 1));
    if (given.one)
        material.textures[given.zero] = layers[0];
    output[5] = fetch(material.textures[0]) * 10 + fetch(material.textures[given.one]);
}

//! expect first 0*6
//! expect second 30.0 3.0 4.0 4.0 2.0 32.0
//! spirv: unlike-dxc its SPIR-V is invalid
