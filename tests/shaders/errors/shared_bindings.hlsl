// Which resources may share a binding.
//! only spirv
Texture2D<float> image : register(t0);
SamplerState nearest : register(s0);
Buffer<float> first : register(t1);
Buffer<int> view : register(t1);
[[vk::binding(2)]] RWBuffer<float> named;
[[vk::binding(2)]] StructuredBuffer<float> also_named;
SamplerState other : register(s3);
RWTexture2D<float> written : register(u3); //! error binding 3
[[vk::binding(4)]] Buffer<float> explicit_one;
RWBuffer<float> by_register : register(u4); //! error binding 4

[numthreads(1, 1, 1)]
void main() {
    named[0] = image.SampleLevel(nearest, 0, 0) + first[0] + view[0] + also_named[0];
    written[uint2(0, 0)] = image.SampleLevel(other, 0, 0);
    by_register[0] = explicit_one[0];
}
