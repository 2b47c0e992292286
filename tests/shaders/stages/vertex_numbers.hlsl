// Each instance covers one pixel. After the vertex stage, SV_InstanceID is a value like any other.
//! vertex vertex_main
//! fragment pixel_main
//! draw 4 strip instances 2
//! target colour rg32u 2x1
//! models 6.0 6.8
struct Varyings { float4 position : SV_Position; uint instance : SV_InstanceID; nointerpolation uint first : FIRST; };

Varyings vertex_main(uint vertex : SV_VertexID, uint instance : SV_InstanceID
#if __SHADER_TARGET_MINOR >= 8
                     , int first_vertex : SV_StartVertexLocation, uint first_instance : SV_StartInstanceLocation
#endif
) {
    Varyings result = {float4(instance + (vertex & 1) - 1.0, (vertex & 2) - 1.0, 0, 1), instance + 5, 3};
#if __SHADER_TARGET_MINOR >= 8
    result.first += first_vertex + first_instance;
#endif
    return result;
}

uint2 pixel_main(Varyings input) : SV_Target { return uint2(input.instance, input.first); }

//! expect colour 5 3 6 3
