//! fragment
struct Varyings { float2 place : PLACE; nointerpolation float corner : CORNER; };

float2 at_sample(Varyings input) { return EvaluateAttributeAtSample(input.place, 1).yx; }

float4 main(Varyings input) : SV_Target {
    return float4(at_sample(input), GetAttributeAtVertex(input.corner, 2), input.corner);
}

//! code InterpolateAtSample %in_var_PLACE
//! code OpDecorate %in_var_CORNER PerVertexKHR
