// The targets have no stencil.
//! fragment
uint main(float4 position : SV_Position) : SV_StencilRef { return 77; }

//! code 1 BuiltIn FragStencilRefEXT
//! code 1 StencilRefReplacingEXT
//! code 1 OpConstant %uint 77
//! dxil: code 1 !"SV_StencilRef"
//! dxil: code 1 i8 0, i32 77)
