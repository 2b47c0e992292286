//! spirv: flags -fvk-t-shift 10 0 -fvk-u-shift 20 all
cbuffer Frame : register(b0) { float scale; };
Texture2D<float> shifted : register(t1);
Texture2D<float> unused;
Texture2D<float> free_texture;
[[vk::binding(7, 3)]] Texture2D<float> placed : register(t5);
RWTexture2D<float> target : register(u2, space1);

[numthreads(1, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) { target[id] = scale * shifted[id] * free_texture[id] * placed[id]; }

//! code OpDecorate %Frame Binding 0
//! code OpDecorate %shifted Binding 11
//! code OpDecorate %free_texture Binding 2
//! code OpDecorate %placed Binding 7
//! code OpDecorate %placed DescriptorSet 3
//! code OpDecorate %target Binding 22
//! code OpDecorate %target DescriptorSet 1
//! code 0 %unused
//! reflection "register_class": "u"
