// NonUniform reaches the access by every route, and an index that Kiln makes up gets it too. The DXIL executor fails an
// access whose index differs within a wave and is not marked.
//! models 6.6
StructuredBuffer<uint> input;    //! buffer input 0 1 2
StructuredBuffer<uint> parts[2]; //! buffer parts[0] 3
                                 //! buffer parts[1] 4
RWStructuredBuffer<uint> output; //! buffer output 0*16

struct Choice { uint index; };
static uint kept;
groupshared uint shared_indices[2];

[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) {
    uint marked = NonUniformResourceIndex(t);
    output[t] = parts[(uint)((float)marked + 0.25)][0];

    Choice choices[2] = {0, 0};
    for (uint i = 0; i < input[2]; i++) {
        output[2 + t] = parts[choices[input[1]].index][0];
        choices[input[1]].index = marked;
    }

    kept = marked;
    output[4 + t] = parts[kept][0];

    shared_indices[t] = marked;
    GroupMemoryBarrierWithGroupSync();
    output[6 + t] = parts[shared_indices[1 - t]][0];

    StructuredBuffer<uint> chosen = parts[0];
    if (t == input[1])
        chosen = parts[1];
    output[8 + t] = chosen[0];

    StructuredBuffer<uint> reversed[2] = {parts[1], parts[0]};
    output[10 + t] = reversed[t][0];
}

//! expect output 3 4 3 4 3 4 4 3 3 4 4 3
//! code StorageBufferArrayNonUniformIndexing
//! unlike-dxc it loses the mark on these routes
