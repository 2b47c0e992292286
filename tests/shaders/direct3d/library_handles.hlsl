// From 6.6 on a library's globals are handles, and from 6.9 on a view can be coherent across a reordering.
//! only dxil
//! library
//! models 6.9
//! dispatch 2
//! code 0 createHandleForLib.class
//! code 1 %dx.types.ResourceProperties { i32 69644, i32 4 }
reordercoherent RWStructuredBuffer<uint> output;  //! buffer output 0*2
StructuredBuffer<uint> inputs[2];                 //! buffer inputs[0] 3
//! buffer inputs[1] 5
cbuffer Scale { uint factor; }  //! buffer Scale 7

[shader("raygeneration")]
void generate() {
    uint index = DispatchRaysIndex().x;
    output[index] = inputs[NonUniformResourceIndex(index)][0];
    Barrier(UAV_MEMORY, REORDER_SCOPE);
    dx::MaybeReorderThread(index, 1);
    output[index] *= factor;
}

//! expect output 21 35
