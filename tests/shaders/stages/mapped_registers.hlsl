//! only spirv
//! flags -fvk-bind-register t1 0 5 1 -fvk-bind-register t1 2 6 3 -fvk-bind-register u1 0 7 0
Buffer<float> first : register(t1);
Buffer<float> second : register(t1, space2);
RWBuffer<float> result : register(u1);

[numthreads(1, 1, 1)]
void main() { result[0] = first[0] + second[0]; }

//! code %first Binding 5
//! code %first DescriptorSet 1
//! code %second Binding 6
//! code %second DescriptorSet 3
//! code %result Binding 7
