// An instruction that takes a local's address reads and writes the variable.
//! only spirv
StructuredBuffer<float> input;    //! buffer input 2.75
RWStructuredBuffer<float> output; //! buffer output 0*4

[[vk::ext_instruction(35, "GLSL.std.450")]] float split(float x, [[vk::ext_reference]] float whole);
[[vk::ext_instruction(63)]] void copy([[vk::ext_reference]] float to, [[vk::ext_reference]] float from);

[numthreads(1, 1, 1)]
void main() {
    float whole = 9, other = 8;
    output[0] = split(input[0], whole);
    output[1] = whole;
    copy(other, whole);
    whole++;
    output[2] = other;
    output[3] = whole;
}

//! expect output 0.75 2.0 2.0 3.0
