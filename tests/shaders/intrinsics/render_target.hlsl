//! only dxil
//! fragment
//! target colour 1x1
float4 main() : SV_Target { return float4(GetRenderTargetSampleCount(), GetRenderTargetSamplePosition(0), 7); }

//! expect colour 1.0 0.0 0.0 7.0
