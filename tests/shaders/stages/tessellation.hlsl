//! vertex vertex_main
//! hull hull_main
//! domain domain_main
//! fragment pixel_main
//! draw 2 patches 2
//! target colour rg32f 2x1
struct Point { float value : VALUE; };
struct Patch { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; float sum : SUM; };
struct Varyings { float4 position : SV_Position; float2 values : VALUES; };

Point vertex_main(uint vertex : SV_VertexID) { return (Point)(vertex + 1); }

Patch patch_main(InputPatch<Point, 2> inputs, const OutputPatch<Point, 2> outputs) {
    Patch patch = (Patch)2;
    patch.sum = inputs[0].value + outputs[0].value + outputs[1].value;
    return patch;
}

[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(2)]
[patchconstantfunc("patch_main")]
Point hull_main(InputPatch<Point, 2> inputs, uint id : SV_OutputControlPointID) { return (Point)(inputs[id].value * 10); }

[domain("quad")]
Varyings domain_main(Patch patch, float2 where : SV_DomainLocation, const OutputPatch<Point, 2> points) {
    Varyings result = {float4(where * 2 - 1, 0, 1), lerp(points[0].value, points[1].value, where.x), patch.sum};
    return result;
}

float2 pixel_main(Varyings input) : SV_Target { return input.values; }

//! tolerance 1e-3
//! expect colour 12.5 31.0 17.5 31.0
