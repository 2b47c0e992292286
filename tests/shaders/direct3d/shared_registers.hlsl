// Uniforms whose registers overlap share those bytes.
//! only dxil
float2 narrow : register(c1);
float3 wide : register(c1);       //! buffer $Globals 0.0*4 1.0 2.0 3.0
RWStructuredBuffer<float> output;  //! buffer output 0*2

[numthreads(1, 1, 1)]
void main() {
    output[0] = narrow.y;
    output[1] = wide.y + wide.z;
}

//! expect output 2.0 5.0
