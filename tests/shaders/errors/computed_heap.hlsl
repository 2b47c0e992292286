RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main() {
    Buffer<int> numbers = (0, ResourceDescriptorHeap)[0]; //! error by its own name
    result[0] = numbers[0];
}
