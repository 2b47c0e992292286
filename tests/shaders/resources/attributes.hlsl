[[vk::image_format("rgba8")]] RWTexture2D<float4> target;            //! image target rgba8 1x1 0
[[vk::combinedImageSampler]] [[vk::binding(5)]] Texture2D source;    //! image source 1x1 1.0 0.0 1.0 0.0
[[vk::combinedImageSampler]] [[vk::binding(5)]] SamplerState nearest;

void write(RWTexture2D<float4> image, float4 value) { image[uint2(0, 0)] = value; }

[numthreads(1, 1, 1)]
void main() { write(target, source.SampleLevel(nearest, 0.5, 0) * source.Load(0)); }

//! expect target 0x00ff00ff
//! code 0 OpTypeSampler
