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
struct Lookup { uint before; Buffer<uint> table; uint after; };
ConstantBuffer<Lookup> lookup;           //! buffer lookup 20 30
RWStructuredBuffer<uint> result;         //! buffer result 0*5

[numthreads(1, 1, 1)]
void main() {
    result[0] = material.next;
    result[1] = material.flags;
    result[2] = material.last;
    result[3] = lookup.after;
    result[4] = material.maps.second.Load(0).x;
}

//! image material.maps.second r32f 1x1 6.0
//! expect result 2 5 9 30 6
