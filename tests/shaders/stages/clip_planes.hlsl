// Each plane cuts off one side. For Vulkan, DXC ignores the attribute.
//! vertex vertex_main
//! fragment pixel_main
//! target colour r32f 4x1 9.0*4
struct Planes { float4 unused, right; };
cbuffer Cuts { float4 left; Planes planes; }; //! dxil: buffer Cuts 1.0 0.0 0.0 0.5  0.0*4  -1.0 0.0 0.0 0.5
struct Varyings { float value : VALUE; float4 position : SV_Position; };

[clipplanes(left, planes.right)] Varyings vertex_main(uint vertex : SV_VertexID) {
    Varyings result = {5, float4((vertex & 1) * 4 - 1.0, (vertex & 2) * 2 - 1.0, 0, 1)};
    return result;
}

float pixel_main(Varyings input) : SV_Target { return input.value; }

//! expect colour 5.0|9.0 5.0 5.0 5.0|9.0
