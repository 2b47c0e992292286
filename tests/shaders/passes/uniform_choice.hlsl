// An index that is made up for a choice which all invocations share needs no NonUniform, nor its capability.
cbuffer Settings { uint second; }; //! buffer Settings 1
StructuredBuffer<uint> parts[2];   //! buffer parts[0] 3
                                   //! buffer parts[1] 4
RWStructuredBuffer<uint> output;   //! buffer output 0

[numthreads(1, 1, 1)]
void main() {
    StructuredBuffer<uint> chosen = parts[0];
    if (second > 0)
        chosen = parts[1];
    output[0] = chosen[0];
}

//! expect output 4
//! code 0 NonUniform
//! spirv: unlike-dxc its SPIR-V is invalid
