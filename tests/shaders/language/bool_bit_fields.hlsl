// A bool takes its bits of a 32-bit word, and is the lowest of them. DXC has no such bit-fields for Vulkan.
//! only dxil
struct Flags { bool a : 1; bool b : 1; bool c : 2; };

RWStructuredBuffer<Flags> flags; //! buffer flags 9 0
RWStructuredBuffer<uint> output; //! buffer output 0*3

[numthreads(1, 1, 1)]
void main() {
    output[0] = flags[0].a;
    output[1] = flags[0].b;
    output[2] = flags[0].c;
    flags[1].b = 4 + output[1];
    flags[1].c = true;
}

//! expect output 1 0 0
//! expect flags 9 6
