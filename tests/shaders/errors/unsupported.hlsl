RWByteAddressBuffer bytes;

[numthreads(1, 1, 1)]
void main() {
    bytes.InterlockedAdd64(0, 1); //! error 64-bit atomic operations
}
//! only spirv
