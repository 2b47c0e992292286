#version 450
// The threads clear what has an initializer between them, however its length compares with their number.
//! only dxil
#extension GL_EXT_null_initializer : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Sums { uint sums[4]; };  //! buffer Sums 9*4
shared uint single = {};
shared uint fewer[3] = {};
shared uint exact[8] = {};
shared uint more[9] = {};

void main() {
    uint i = gl_LocalInvocationIndex;
    sums[i] = i + single + fewer[i % 3] + exact[i] + exact[7 - i] + more[i] + more[i + 4] + more[8 - i];
}

//! expect Sums 0 1 2 3
//! code 1 @dx.op.barrier(i32 80, i32 9)
//! code 2 @dx.op.binary.i32(i32 40,
