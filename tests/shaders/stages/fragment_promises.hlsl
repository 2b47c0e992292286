//! only spirv
//! library
#define PIXEL [[vk::early_and_late_tests]] [shader("pixel")]

[[vk::stencil_ref_unchanged_front, vk::stencil_ref_greater_equal_back]] PIXEL uint first() : SV_StencilRef { return 1; }
[[vk::stencil_ref_greater_equal_front, vk::stencil_ref_less_equal_back]] PIXEL uint second() : SV_StencilRef { return 2; }
[[vk::stencil_ref_less_equal_front, vk::stencil_ref_unchanged_back]] PIXEL uint third() : SV_StencilRef { return 3; }
[[vk::depth_unchanged]] PIXEL float fourth(float4 position : SV_Position) : SV_Depth { return position.z; }

[[vk::post_depth_coverage]] [shader("pixel")] [earlydepthstencil] uint fifth(uint coverage : SV_Coverage) : SV_Target {
    return coverage;
}

//! code 4 EarlyAndLateFragmentTestsAMD
//! code %first StencilRefUnchangedFrontAMD
//! code %first StencilRefGreaterBackAMD
//! code %second StencilRefGreaterFrontAMD
//! code %second StencilRefLessBackAMD
//! code %third StencilRefLessFrontAMD
//! code %third StencilRefUnchangedBackAMD
//! code %fourth DepthUnchanged
//! code %fifth PostDepthCoverage
