//! only spirv
// DXC writes invalid SPIR-V for a heap buffer's counter, so a flag is in Kiln's spelling.
//! flags --target=vulkan1.1 -fspv-reflect -denorm ftz
//! flags -fvk-bind-resource-heap 1 2 -fvk-bind-counter-heap 3 4
//! vertex
RWStructuredBuffer<uint> counted;

uint main(min16float rough : ROUGH) : SV_RenderTargetArrayIndex {
    RWStructuredBuffer<uint> other = ResourceDescriptorHeap[0];
    return uint(rough) + counted[counted.IncrementCounter()] + other[other.IncrementCounter()];
}

//! code 1 OpCapability ShaderViewportIndexLayerEXT
//! code 1 OpCapability DenormFlushToZero
//! code 1 OpExtension "SPV_KHR_float_controls"
//! code 1 %in_var_ROUGH RelaxedPrecision
//! code OpDecorateId %counted
//! code 1 Binding 3
//! code 1 DescriptorSet 4
//! code 1 DescriptorSet 2
