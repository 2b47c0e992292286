//! only dxil
cbuffer Constants {
    min16float2 halves;
    min16int negative;
    min16uint large;
};
//! buffer Constants 1.5 -0.25 -3 40000
RWStructuredBuffer<float> output; //! buffer output 0*4
groupshared min16int kept[2];

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex, uint4 thread : SV_DispatchThreadID, uint again : SV_DispatchThreadID) {
    kept[i] = negative;
    GroupMemoryBarrierWithGroupSync();
    output[thread.x] = halves.y;
    output[again + 1] = negative;
    output[2] = large;
    output[3] = kept[thread.y];
}

//! expect output -0.25 -3.0 40000.0 -3.0
