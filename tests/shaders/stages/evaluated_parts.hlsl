// At the centre of a pixel, each part that is evaluated anew has the value that it came with.
//! vertex vertex_main
//! fragment pixel_main
//! target colour 1x1
struct Varyings { float4 position : SV_Position; float4 whole : WHOLE; float2 items[2] : ITEMS; };

Varyings vertex_main(uint vertex : SV_VertexID) {
    Varyings result = {float4((vertex & 1) * 4 - 1.0, (vertex & 2) * 2 - 1.0, 0, 1), 1, 2, 3, 4, 5, 6, 7, 8};
    return result;
}

float4 pixel_main(Varyings input) : SV_Target {
#ifdef REFERENCE_COMPILER // its SPIR-V cannot evaluate a swizzle
    return float4(EvaluateAttributeCentroid(input.whole).wy, EvaluateAttributeCentroid(input.whole).z, input.items[1].x);
#else
    return float4(EvaluateAttributeCentroid(input.whole.wy), EvaluateAttributeCentroid(input.whole.z), input.items[1].x);
#endif
}

//! expect colour 4.0 2.0 3.0 7.0
