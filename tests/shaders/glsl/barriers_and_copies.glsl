#version 460
// Barriers for the group and for the device, and results that come back through pointers into arrays.
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data { float values[]; }; //! buffer Data 2.5 0.0*3
shared float passed;

void main() {
    float wholes[2] = float[](8.0, 9.0);
    float part = modf(values[0], wholes[gl_LocalInvocationIndex]);
    if (gl_LocalInvocationIndex == 1)
        passed = wholes[0] * 10 + wholes[1];
    groupMemoryBarrier();
    memoryBarrierBuffer();
    barrier();
    if (gl_LocalInvocationIndex == 0) {
        values[1] = part;
        values[2] = wholes[0] * 10 + wholes[1];
        values[3] = passed;
    }
}

//! expect Data 2.5 0.5 29.0 82.0
//! dxil: code 1 @dx.op.barrier(i32 80, i32 12)
//! dxil: code 1 @dx.op.barrier(i32 80, i32 2)
//! dxil: code 1 @dx.op.barrier(i32 80, i32 9)
