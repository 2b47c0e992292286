// Four kinds of resource share binding 0, and the spaces are far apart.
cbuffer Frame : register(b0) { uint chosen; }
Texture2D picture : register(t0);
SamplerState smooth : register(s0);
RWByteAddressBuffer counts : register(u0);
Texture2D textures[] : register(t0, space100);
Texture3D volumes[] : register(t0, space100);
Buffer<float> texels : register(t1, space7);
RWBuffer<float> written : register(u2, space7);
RWTexture2D<float> image : register(u3, space7);
[[vk::input_attachment_index(1)]] SubpassInput<int4> earlier : register(t4, space7);
[[vk::constant_id(0)]] const float scale = 2;
struct Pushed { float4 tint; };
[[vk::push_constant]] Pushed pushed;

float4 main(float3 at : AT, uint view : SV_ViewID) : SV_Target {
    counts.Store(0, view);
    written[chosen] = image[at.xy] = texels[chosen];
    return picture.Sample(smooth, at.xy) * textures[NonUniformResourceIndex(at.z)].Sample(smooth, at.xy) * scale +
           volumes[chosen].Sample(smooth, at) * pushed.tint + earlier.SubpassLoad();
}
