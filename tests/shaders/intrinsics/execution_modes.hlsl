//! only spirv
//! flags -fspv-target-env=vulkan1.3
[[vk::ext_capability(4464)]]
[numthreads(1, 1, 1)]
void main() {
    vk::ext_execution_mode(4459, 32);
    vk::ext_execution_mode_id(38, 2u, 1u, 1u);
    printf("%u and %f", 7u, 0.5);
}

//! code OpExecutionMode %main DenormPreserve 32
//! code OpExecutionModeId %main LocalSizeId %uint_2 %uint_1 %uint_1
//! code OpString "%u and %f"
//! code %uint_7 %float_0_5
