//! only spirv
//! fragment
//! target colour 1x1
struct Spaced { float first; [[vk::offset(12)]] float second; };
[[vk::binding(3, 1)]] [[vk::counter_binding(7)]] RWStructuredBuffer<Spaced> items; //! buffer items 1.0 _ _ 2.0
//! buffer items.counter 5

[[vk::location(0)]] [[vk::index(0)]] float4 main([[vk::location(0), vk::index(1)]] out float4 factor : SV_Target1) : SV_Target0 {
    factor = 9;
    return float4(items[0].first, items[0].second, items.IncrementCounter(), 0);
}

//! expect colour 1.0 2.0 5.0 0.0
//! expect items.counter 6
//! code %counter_var_items Binding 7
//! code %counter_var_items DescriptorSet 1
//! code %out_var_SV_Target1 Location 0 OpDecorate %out_var_SV_Target1 Index 1
