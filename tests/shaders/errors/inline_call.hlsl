RWStructuredBuffer<int> result;
[[vk::ext_instruction(57)]] int call(int function);

[numthreads(1, 1, 1)]
void main() {
    result[0] = call(1); //! error the SPIR-V instruction 57
}
//! only spirv
