//! spirv: unlike-dxc it writes an array type of length 0
struct Light { float3 position; float radius; };
struct Scene { uint before; Light lights[0]; uint after; };
struct Wide { uint before; double none[0]; uint after; };
static const uint COUNT = 0;

cbuffer Constants { uint first; float4 nothing[COUNT]; uint second; };
//! spirv: buffer Constants 1 _*3 2
//! dxil: buffer Constants 1 2
StructuredBuffer<Scene> scenes;
//! spirv: buffer scenes 3 _*3 4 _*3
//! dxil: buffer scenes 3 4
RWStructuredBuffer<uint> output; //! buffer output 9*5
groupshared uint cache[COUNT];

uint total(uint values[0], uint count) {
    uint sum = 7;
    for (uint i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    uint local[0];
    for (uint i = 0; i < zero; i++)
        local[i] = cache[i] = nothing[i].x + scenes[0].lights[i].radius;
    Scene scene = {5, 6};
    output[0] = first * 10 + second;
    output[1] = scenes[0].before * 10 + scenes[0].after;
    output[2] = scene.before * 10 + scene.after;
    output[3] = total(local, zero);
    output[4] = sizeof(Wide);
}
//! expect output 12 34 56 7 16
