// Vulkan wants a number at its own alignment, though the pointer promises less.
//! only spirv
struct Box { uint64_t number; };
RWStructuredBuffer<uint64_t> result;     //! buffer result 5l 0l
cbuffer Addresses { uint64_t address; }; //! buffer Addresses &result

[numthreads(1, 1, 1)]
void main() { result[1] = vk::BufferPointer<Box, 4>(address).Get().number; }

//! expect result 5l 5l
//! code 1 Aligned 8
