// The Process*TessFactors intrinsics. The test defines PARTITIONING, its LEAST and MOST factors, and rounded().
#define NOTHING_FOLDS
#include "check.hlsli"

float4 rounded(float4 factors);

#define TRIANGLE(function, want)                                         \
    function(raw.xyz, given(0.75f), edges.xyz, inside.x, unrounded.x);   \
    NEAR(float4(edges.xyz, inside.x), rounded(float4(raw.xyz, want)));   \
    NEAR(unrounded.x, want, 0, 0, 0)
#define QUAD(function, scale, ...)                                       \
    function(raw, given(scale), edges, inside, unrounded);               \
    NEAR(edges, rounded(raw));                                           \
    NEAR(float4(inside, unrounded), rounded(float2(__VA_ARGS__).xyxy).xy, __VA_ARGS__)

void test() {
    float4 raw = given(float4(4.5, 6, 16.5, 13)), edges;
    float2 inside, unrounded;
    TRIANGLE(ProcessTriTessFactorsAvg, 6.75);
    TRIANGLE(ProcessTriTessFactorsMin, 3.375);
    TRIANGLE(ProcessTriTessFactorsMax, 12.375);
    QUAD(ProcessQuadTessFactorsAvg, 0.75f, 7.5, 7.5);
    QUAD(ProcessQuadTessFactorsMin, 0.75f, 3.375, 3.375);
    QUAD(ProcessQuadTessFactorsMax, 0.75f, 12.375, 12.375);
    QUAD(Process2DQuadTessFactorsAvg, float2(0.75, 0.5), 3.9375, 7.375);
    QUAD(Process2DQuadTessFactorsMin, float2(0.75, 0.5), 3.375, 6.5);
    QUAD(Process2DQuadTessFactorsMax, float2(0.75, 0.5), 4.5, 8.25);
#ifndef REFERENCE_COMPILER // DXC gives the detail for the density too
    ProcessIsolineTessFactors(raw.x, raw.z, inside.x, inside.y);
    NEAR(inside.xyxy, rounded(raw.xzxz));
#endif
    ProcessQuadTessFactorsMax(given(float4(-1, 0, 100, INF)), given(2.0f), edges, inside, unrounded);
    FLOATS(edges, LEAST, LEAST, MOST, MOST);
    FLOATS(float4(inside, unrounded), MOST, MOST, MOST, MOST);
}

struct Point { float4 position : POSITION; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Point vertex_main() { return (Point)0; }

Patch patch_main() {
    run(0);
    return (Patch)1;
}

[domain("tri")] [partitioning(PARTITIONING)] [outputtopology("triangle_cw")] [outputcontrolpoints(1)]
[patchconstantfunc("patch_main")]
Point hull_main(InputPatch<Point, 1> points, uint index : SV_OutputControlPointID) { return points[0]; }

[domain("tri")]
float4 domain_main(Patch patch, const OutputPatch<Point, 1> points) : SV_Position { return float4(points[0].position.xyz, 1); }

float4 pixel_main() : SV_Target { return 0; }
