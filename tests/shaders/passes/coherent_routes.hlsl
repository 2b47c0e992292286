// A view is coherent if it is ever held by something that is declared so, and a loop that waits on it stays.
//! models 6.6
struct Holder { globallycoherent RWStructuredBuffer<uint> view; };

RWStructuredBuffer<uint> by_local;     //! buffer by_local 1
RWStructuredBuffer<uint> by_parameter; //! buffer by_parameter 2
RWStructuredBuffer<uint> by_member;    //! buffer by_member 3
RWStructuredBuffer<uint> by_result;    //! buffer by_result 4
RWStructuredBuffer<uint> output;       //! buffer output 0*4

uint read(globallycoherent RWStructuredBuffer<uint> view) { return view[0]; }
globallycoherent RWStructuredBuffer<uint> get() { return by_result; }

[numthreads(1, 1, 1)]
void main() {
    globallycoherent RWStructuredBuffer<uint> local = by_local;
    while (local[0] == 0) {}
    output[0] = local[0];
    output[1] = read(by_parameter);
    Holder holder = {by_member};
    output[2] = holder.view[0];
    output[3] = get()[0];
}

//! expect output 1 2 3 4
//! code 4 Coherent
//! code 0 %output Coherent
//! code 1 OpLoopMerge
//! dxil: code 4 { i32 20492,
//! dxil: code br i1
