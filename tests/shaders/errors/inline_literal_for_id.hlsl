RWStructuredBuffer<int> result;
[[vk::ext_instruction(61)]] int load([[vk::ext_literal]] int pointer);

[numthreads(1, 1, 1)]
void main() {
    result[0] = load(99999999); //! error does not fit the SPIR-V instruction 61
}
//! only spirv
