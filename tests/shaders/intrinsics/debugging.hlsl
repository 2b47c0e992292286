// With no debugger, the shader goes on.
//! models 6.10
RWStructuredBuffer<uint> result; //! buffer result 9 9

[numthreads(1, 1, 1)]
void main() {
    DebugBreak();
    result[0] = 1;
#ifndef __spirv__
    result[1] = dx::IsDebuggingEnabled();
#endif
}

//! code NonSemantic.DebugBreak
//! dxil: code call void @dx.op.debugBreak(i32 -2147483615)
//! expect result 1 9|0
