// The domain shader sees the factors that the patch function gave, whichever overload it is.
//! vertex vertex_main
//! hull hull_main
//! domain domain_main
//! fragment pixel_main
//! draw 3 patches 3
//! target colour 1x1
struct Point { float4 position : SV_Position; };
struct Varyings { float4 position : SV_Position; float4 values : VALUES; };

Point vertex_main(uint vertex : SV_VertexID) { return (Point)float4((vertex & 1) * 4 - 1.0, (vertex & 2) * 2 - 1.0, 0, 1); }

void fit(uint patch : SV_PrimitiveID, out float edges[3] : SV_TessFactor, out float inside : SV_InsideTessFactor) {
    edges[0] = 1 + patch;
    edges[1] = 2;
    edges[2] = 3;
    inside = 4;
}

float fit(float x) { return x; }

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")] [outputcontrolpoints(3)]
[patchconstantfunc("fit")] [maxtessfactor(9)]
#ifdef REFERENCE_COMPILER // its SPIR-V never writes a hull shader's out parameter
Point hull_main(InputPatch<Point, 3> inputs, uint id : SV_OutputControlPointID) { return inputs[id]; }
#else
void hull_main(InputPatch<Point, 3> inputs, uint id : SV_OutputControlPointID, out Point result) { result = inputs[id]; }
#endif

[domain("tri")]
Varyings domain_main(float edges[3] : SV_TessFactor, float inside : SV_InsideTessFactor, uint patch : SV_PrimitiveID,
                     float3 where : SV_DomainLocation, const OutputPatch<Point, 3> points) {
    Varyings result = {points[0].position * where.x + points[1].position * where.y + points[2].position * where.z,
                       edges[0] + patch, edges[1], edges[2], inside};
    return result;
}

float4 pixel_main(Varyings input) : SV_Target { return input.values; }

//! tolerance 1e-3
//! expect colour 1.0 2.0 3.0 4.0
//! code 1 SpacingFractionalOdd
//! dxil: code 1 float 9.000000e+00}
