// A view from a heap is coherent if its variable, or a parameter that it is given to, is declared so.
//! models 6.6
uint read(globallycoherent RWByteAddressBuffer view) { return view.Load(0) + view.Load(0); }

[numthreads(1, 1, 1)]
void main() {
    globallycoherent RWStructuredBuffer<uint> declared = ResourceDescriptorHeap[0];
    RWByteAddressBuffer passed = ResourceDescriptorHeap[1];
    declared[0] = read(passed);
}

//! code 2 Coherent
//! code 2 OpLoad
//! dxil: code { i32 20492,
//! dxil: code { i32 20491,
