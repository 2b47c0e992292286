// The two point to one number, so the second store must be seen through the first.
//! only spirv
struct Box { uint number; };
RWStructuredBuffer<uint> result; //! buffer result 0 0
cbuffer Addresses { uint64_t first_address, second_address; }; //! buffer Addresses &result &result

[numthreads(1, 1, 1)]
void main() {
    [[vk::aliased_pointer]] vk::BufferPointer<Box> first = vk::BufferPointer<Box>(first_address);
    [[vk::aliased_pointer]] vk::BufferPointer<Box> second = vk::BufferPointer<Box>(second_address);
    first.Get().number = 1;
    second.Get().number = 2;
    result[1] = first.Get().number;
}

//! expect result 2 2
