RWStructuredBuffer<uint> result; //! buffer result 9*2

enum Large : uint { MOST = 0xffffffff };

[numthreads(1, 1, 1)]
void main() {
    result[0] = asuint(abs(-0.0f));
    result[1] = MOST > 0u;
}

//! expect result 0 1
//! spirv: unlike-dxc it folds a shift of 32 or more to another value
