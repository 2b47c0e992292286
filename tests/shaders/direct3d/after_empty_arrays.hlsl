//! only dxil
//! flags -HV 2016
struct Single { uint before; float none[0]; uint after; };
struct Pair { uint before; float2 none[0]; uint after; };
struct Whole { uint before; float4 none[0]; Texture2D images[0]; uint after; };
cbuffer Constants { uint first; float3 none[0]; uint second; Single single; Pair pair; }; //! buffer Constants 0..11
ConstantBuffer<Single> last;     //! buffer last 0..7
RWStructuredBuffer<uint> output; //! buffer output 9*5

[numthreads(1, 1, 1)]
void main() {
    output[0] = second;
    output[1] = single.after;
    output[2] = pair.after;
    output[3] = last.after;
    output[4] = none.Length;
}
//! expect output 3 5 10 1 0
