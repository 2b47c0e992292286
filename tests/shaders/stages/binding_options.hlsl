//! only spirv
//! flags -fvk-auto-shift-bindings -fvk-t-shift 10 0 -fvk-u-shift 20 0 -fspv-use-unknown-image-format
Buffer<float> named : register(t3); //! buffer named r32f 1.0
Buffer<float> unnamed;              //! buffer unnamed r32f 2.0
RWTexture2D<float> result;          //! image result r32f 1x1

[numthreads(1, 1, 1)]
void main() { result[int2(0, 0)] = named[0] + unnamed[0]; }

//! expect result 3.0
//! code %named Binding 13
//! code %unnamed Binding 10
//! code %result Binding 20
//! code 1 StorageImageWriteWithoutFormat
