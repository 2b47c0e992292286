// Bit-fields come in, and are passed on, as the word that they share.
// DXC writes invalid SPIR-V for such an output, so a flag in Kiln's spelling keeps it out.
//! spirv: flags --target=vulkan1.2
//! vertex vertex_main
//! fragment pixel_main
//! attribute 0 r32u 0xabc0ffe1*3
//! attribute 1 rg32f -1.0 -1.0 3.0 -1.0 -1.0 3.0
//! target colour rgba32i 1x1
struct Packed { uint low : 4; uint middle : 16; uint high : 12; };
struct Signed { int negative : 5; int rest : 27; int whole; };
struct Varyings { float4 position : SV_Position; nointerpolation Signed numbers : NUMBERS; uint last : LAST; };

Varyings vertex_main(Packed packed : PACKED, float2 position : POSITION) {
    Varyings result;
    result.position = float4(position, 0, 1);
    result.numbers = (Signed)0;
    result.numbers.negative = -int(packed.low);
    result.numbers.rest = packed.middle;
    result.numbers.whole = packed.high;
    result.last = 7;
    return result;
}

int4 pixel_main(Varyings input) : SV_Target {
    return int4(input.numbers.negative, input.numbers.rest, input.numbers.whole, input.last);
}

//! expect colour -1 0x0ffe 0xabc 7
//! code 0 Location 3
