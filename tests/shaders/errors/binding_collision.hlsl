cbuffer Frame : register(b0) { float scale; };
Texture2D<float> source : register(t0); //! error 'Frame' and 'source' both land on binding 0 of set 0; move one class of registers, as with `shift = t 100 0`
SamplerState nearest : register(s1);
Texture2D<float> combined : register(t1);
RWTexture2D<float> target : register(u2);

[numthreads(1, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) { target[id] = scale * source[id] * combined.SampleLevel(nearest, 0, 0); }
//! only spirv
