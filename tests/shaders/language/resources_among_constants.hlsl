//! only dxil
struct Maps { Texture2D first, second; };
struct Material {
    uint id;
    Texture2D single; // changes nothing
    uint next;
    Texture2D layers[2]; // starts a register
    uint flags;
    Maps maps; // likewise
    uint last;
};
cbuffer Constants { Material material; } //! buffer Constants 1..12
RWStructuredBuffer<uint> result;         //! buffer result 0*3

[numthreads(1, 1, 1)]
void main() {
    result[0] = material.next;
    result[1] = material.flags;
    result[2] = material.last;
}

//! expect result 2 5 9
