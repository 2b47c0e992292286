// In a struct of constants a resource takes no room, but an array or a struct of resources starts a new row.
//! only dxil
struct Maps { StructuredBuffer<uint> one; };
struct Material {
    uint a;
    StructuredBuffer<uint> plain;
    uint b;
    StructuredBuffer<uint> pair[2];
    uint c;
    Maps maps;
    uint d;
};

cbuffer Settings { Material material; }; //! buffer Settings 1..12
RWStructuredBuffer<uint> output;         //! buffer output 0*5
                                         //! buffer material.pair[0] 20

[numthreads(1, 1, 1)]
void main() {
    output[0] = material.a;
    output[1] = material.b;
    output[2] = material.c;
    output[3] = material.d;
    output[4] = material.pair[0][0];
}

//! expect output 1 2 5 9 20
//! unlike-dxc it names each element of the array apart
