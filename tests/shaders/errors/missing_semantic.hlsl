//! vertex
struct Varyings {
    float4 position : SV_Position;
    float2 place; //! error 'main.place' needs a semantic
};

Varyings main() { return (Varyings)0; }
