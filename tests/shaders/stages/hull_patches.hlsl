// The patch function indexes what the control points put out, and the shader changes its own copy of its input.
//! vertex vertex_main
//! hull hull_main
//! domain domain_main
//! fragment pixel_main
//! draw 2 patches 2
//! target colour rg32f 1x1
struct Point { float values[2] : VALUES; };
struct Patch { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; float picked : PICKED; };
struct Varyings { float4 position : SV_Position; float2 values : VALUES; };

Point vertex_main(uint vertex : SV_VertexID) { Point result = {vertex + 1, vertex + 5}; return result; }

Patch fit(const OutputPatch<Point, 2> outputs, uint patch : SV_PrimitiveID) {
    Patch result = (Patch)1;
    result.picked = outputs[1 - patch].values[1 - patch];
    return result;
}

[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(2)] [patchconstantfunc("fit")]
Point hull_main(InputPatch<Point, 2> inputs, uint id : SV_OutputControlPointID) {
    Point result = inputs[id];
    id += 9;
    result.values[1] *= id;
    return result;
}

[domain("quad")]
Varyings domain_main(Patch patch, float2 where : SV_DomainLocation, const OutputPatch<Point, 2> points) {
    Varyings result = {float4(where * 2 - 1, 0, 1), patch.picked, points[0].values[1]};
    return result;
}

float2 pixel_main(Varyings input) : SV_Target { return input.values; }

//! tolerance 1e-3
//! expect colour 60.0 45.0
//! code 1 OpControlBarrier %uint_2 %uint_4 %uint_0
