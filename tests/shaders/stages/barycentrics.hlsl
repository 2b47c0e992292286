// The pixel is halfway between the first corner and the middle of the far edge, whose W is 2.
//! vertex vertex_main
//! fragment pixel_main
//! attribute 0 rgba32f -1.0 -1.0 0.0 1.0  6.0 -2.0 0.0 2.0  -2.0 6.0 0.0 2.0
//! target corrected 1x1
//! target plain 1x1
//! models 6.1 6.8
float4 vertex_main(float4 position : POSITION) : SV_Position { return position; }

void pixel_main(float3 corrected : SV_Barycentrics, noperspective float3 plain : SV_Barycentrics1,
                out float4 results[2] : SV_Target) {
    results[0] = float4(corrected, 0);
    results[1] = float4(plain, 0);
}

//! tolerance 1e-3
//! expect corrected 0.6667 0.1667 0.1667
//! expect plain 0.5 0.25 0.25
