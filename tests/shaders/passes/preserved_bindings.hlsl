//! only spirv
//! flags -fspv-preserve-bindings
Texture2D unused_texture : register(t3);
RWStructuredBuffer<uint> result : register(u1);

[numthreads(1, 1, 1)]
void main() { result[0] = 1; }

//! code 1 OpDecorate %unused_texture Binding 3
