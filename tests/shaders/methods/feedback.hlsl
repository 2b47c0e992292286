//! only dxil
//! fragment
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> levels;
FeedbackTexture2DArray<SAMPLER_FEEDBACK_MIP_REGION_USED> regions;
Texture2D plane;
Texture2DArray stack;
SamplerState nearest;

void main() {
    levels.WriteSamplerFeedback(plane, nearest, float2(1, 2));
    levels.WriteSamplerFeedbackBias(plane, nearest, float2(1, 2), 4, 8);
    regions.WriteSamplerFeedbackLevel(stack, nearest, float3(1, 2, 3), 5);
    regions.WriteSamplerFeedbackGrad(stack, nearest, float3(1, 2, 3), float2(4, 5), float2(6, 7), 8);
}

//! dxil: code float 1.000000e+00, float 2.000000e+00, float undef, float undef, float undef)
//! dxil: code float 2.000000e+00, float undef, float undef, float 4.000000e+00, float 8.000000e+00)
//! dxil: code float 2.000000e+00, float 3.000000e+00, float undef, float 5.000000e+00)
//! dxil: code float 5.000000e+00, float undef, float 6.000000e+00, float 7.000000e+00, float undef, float 8.000000e+00)
