//! only spirv
RWStructuredBuffer<uint> result; //! buffer result 0

[numthreads(2, 1, 1)]
void main() {
    uint64_t before = vk::ReadClock(vk::SubgroupScope);
    result[0] = vk::ReadClock(vk::SubgroupScope) >= before;
}

//! code 2 OpReadClockKHR
//! expect result 1
