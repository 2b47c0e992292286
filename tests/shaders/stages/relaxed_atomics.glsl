#version 460
#extension GL_KHR_memory_scope_semantics : require
// Vulkan allows no storage in the semantics of an operation that orders nothing.
layout(binding = 0) buffer Counts { uint count; } counts; //! buffer counts 5

void main() { atomicAdd(counts.count, 2, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelaxed); }

//! expect counts 7
//! code 1 %uint_0 %uint_2
