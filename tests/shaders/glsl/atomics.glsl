#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { int numbers[3]; uint words[8]; }; //! buffer Data -5 -5 0  6 6 6 6 6 6 6 0
layout(binding = 1) buffer Copies { int copied_numbers[2]; uint copied_words[7]; }; //! buffer Copies 0*9
shared int shared_numbers[2];
shared uint shared_words[7];

#define UPDATE(signed_values, values)                                                                                  \
    atomicMin(signed_values[0], 3);                                                                                    \
    atomicMax(signed_values[1], 3);                                                                                    \
    atomicMin(values[0], 0xfffffff0u);                                                                                 \
    atomicMax(values[1], 0xfffffff0u);                                                                                 \
    atomicAnd(values[2], 3u);                                                                                          \
    atomicOr(values[3], 3u);                                                                                           \
    atomicXor(values[4], 3u);                                                                                          \
    atomicAdd(values[5], atomicCompSwap(values[5], 5u, 1u));                                                           \
    atomicCompSwap(values[6], 6u, atomicExchange(values[5], 20u))

void main() {
    shared_numbers = int[](-5, -5);
    shared_words = uint[](6, 6, 6, 6, 6, 6, 6);
    UPDATE(shared_numbers, shared_words);
    UPDATE(numbers, words);
    copied_numbers = shared_numbers;
    copied_words = shared_words;
    uint loaded = atomicLoad(words[0], gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
    atomicStore(words[7], loaded + 1, gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
}

//! expect Data -5 3 0  6 0xfffffff0 2 7 5 20 12 7
//! expect Copies -5 3  6 0xfffffff0 2 7 5 20 12
