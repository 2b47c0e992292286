// The object of a static member is evaluated. For Vulkan DXC drops it.
//! only dxil
RWStructuredBuffer<uint> output; //! buffer output 0*2

struct Limits {
    static const uint most = 4;
};

Limits counted() {
    output[1]++;
    return (Limits)0;
}

[numthreads(1, 1, 1)]
void main() {
    output[0] = counted().most;
}

//! expect output 4 1
