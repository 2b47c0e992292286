struct Pair { Texture2D<int> texture; SamplerState nearest; };
Pair pairs[1];
RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main() {
    int outside = 3;
    result[0] = pairs[outside].texture[uint2(0, 0)];
}

//! code 1 OpImageFetch
//! spirv: unlike-dxc its SPIR-V is invalid
