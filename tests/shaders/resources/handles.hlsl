// Resources as locals, parameters, results and members.
struct Material { Texture2D<float> texture; StructuredBuffer<float> scale; };
Texture2D<float> textures[2];     //! image textures[0] r32f 1x1 1.0
//! image textures[1] r32f 1x1 2.0
StructuredBuffer<float> small;    //! buffer small 10.0
StructuredBuffer<float> large;    //! buffer large 100.0
RWStructuredBuffer<float> result; //! buffer result 1.0 0*3

static const StructuredBuffer<float> alias = large;

Material make(uint index, StructuredBuffer<float> scale) {
    Material material = {textures[index], scale};
    return material;
}

float shade(Material material) { return material.texture[uint2(0, 0)] * material.scale[0]; }
float second(Texture2D<float> all[2], uint index) { return all[index].Load(0); }

[numthreads(1, 1, 1)]
void main() {
    uint one = result[0];
    result[1] = shade(make(one, small));
    Material materials[2] = {make(0, alias), make(1, small)};
    [unroll] for (int i = 0; i < 2; i++)
        result[2] += shade(materials[i]);
    result[3] = second(textures, NonUniformResourceIndex(one));
}

//! expect result 1.0 20.0 120.0 2.0
