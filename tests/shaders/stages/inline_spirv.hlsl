//! fragment main
//! target colour r32f 2x1
[[vk::ext_instruction(81)]] float extract(float4 whole, [[vk::ext_literal]] uint index);
[[vk::ext_instruction(8, "GLSL.std.450")]] float round_down(float value);
[[vk::ext_instruction(252)]] void kill();

float main(float4 position : SV_Position) : SV_Target {
    if (position.x < 1)
        kill();
    return round_down(extract(position, 0));
}

//! expect colour 0.0 1.0
//! only spirv
// DXC cannot compile an instruction that ends a block, so a flag in Kiln's spelling keeps it out.
//! flags --target=vulkan1.2
