// A struct's mode does not reach its integers.
//! only spirv
//! vertex vertex_main
//! fragment pixel_main
//! flags -enable-16bit-types
struct Inner { uint number : D; float smooth : E; };

void vertex_main(precise out float4 position : SV_Position, out half narrow : A, out uint layer : SV_RenderTargetArrayIndex,
                 out uint viewport : SV_ViewportArrayIndex) {
    position = narrow = layer = viewport = 0;
}

float pixel_main(noperspective float a : A, centroid float b : B, sample float c : C, sample Inner inner) : SV_Target {
    return a + b + c + inner.number + inner.smooth;
}

//! code 1 %gl_Position Invariant
//! code 1 OpCapability StorageInputOutput16
//! code 1 OpCapability ShaderLayer
//! code 1 OpCapability ShaderViewportIndex
//! code 1 %in_var_A NoPerspective
//! code 1 %in_var_B Centroid
//! code 1 %in_var_C Sample
//! code 1 OpCapability SampleRateShading
//! code 1 %in_var_D Flat
//! code 0 %in_var_D Sample
