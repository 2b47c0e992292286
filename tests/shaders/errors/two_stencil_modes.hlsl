//! fragment main
[[vk::stencil_ref_unchanged_back]] [[vk::stencil_ref_less_equal_back]]
uint main() : SV_StencilRef { return 1; } //! error only one vk::stencil_ref attribute
//! only spirv
