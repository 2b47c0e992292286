// Where neighbouring pixels choose different textures, no sample may stand in a branch, as it needs derivatives.
//! fragment main
//! target colour r32f 2x2
//! dxil: flags --beyond-dxc
Texture2D<float> left;  //! image left r32f 4x4 levels 3 1.0*16 2.0*4 3.0
Texture2D<float> right; //! image right r32f 4x4 levels 3 4.0*16 5.0*4 6.0
SamplerState nearest;

float main(float4 position : SV_Position) : SV_Target {
    Texture2D<float> chosen = right;
    if (position.x < 1)
        chosen = left;
    return chosen.Sample(nearest, position.xy / 2);
}

//! expect colour 2.0 5.0 2.0 5.0
//! code 0 OpBranchConditional
//! spirv: unlike-dxc its SPIR-V is invalid
