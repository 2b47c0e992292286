// The validator allows this from 6.6 on, so a job that names no model gets that.
//! only dxil
//! code @dx.op.createHandleFromBinding
RWStructuredBuffer<uint> stack;  //! buffer stack 0*4
//! buffer stack.counter 1

[numthreads(1, 1, 1)]
void main() {
    stack[stack.IncrementCounter()] = 10;
    stack[stack.IncrementCounter()] = 20;
    stack[0] = stack[stack.DecrementCounter()];
}

//! expect stack 20 10 20 0
//! expect stack.counter 2
