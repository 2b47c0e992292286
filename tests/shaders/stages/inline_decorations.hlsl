//! only spirv
//! fragment
//! flags -fspv-target-env=vulkan1.2
//! target colour r32f 2x1
//! target depth d32f 2x1 1.0*2
[[vk::ext_builtin_output(/* FragDepth */ 22)]] static float depth;
[[vk::ext_decorate(/* NoContraction */ 42)]] [[vk::ext_instruction(/* OpFAdd */ 129)]] float add(float a, float b);
cbuffer Numbers { float two; }; //! buffer Numbers 2.0

[[vk::ext_extension("SPV_KHR_storage_buffer_storage_class")]] [[vk::spvexecutionmode(/* DepthReplacing */ 12)]]
float main([[vk::ext_extension("SPV_KHR_16bit_storage")]] [[vk::ext_decorate(/* NoPerspective */ 13)]]
           [[vk::ext_decorate_string(/* UserSemantic */ 5635, "shade")]]
           [[vk::ext_decorate_id(/* UniformId */ 27, /* Subgroup */ 3)]] float2 where : WHERE) : SV_Target {
    depth = where.x;
    return add(two, 3);
}

//! expect colour 5.0 5.0
//! expect depth 0.25 0.75
//! code 1 %in_var_WHERE NoPerspective
//! code 1 UniformId %
//! code 1 UserSemantic "shade"
//! code 1 OpExtension "SPV_KHR_storage_buffer_storage_class"
//! code 1 OpExtension "SPV_KHR_16bit_storage"
