// -T vs_6_0 -E vertex
// -T hs_6_0 -E hull
// -T ds_6_0 -E domain
// -T gs_6_0 -E geometry
// -T as_6_5 -E task
// -T ms_6_5 -E mesh
// -T cs_6_0 -E compute
struct Corner { float4 position : SV_Position; float2 place : PLACE2; float clip : SV_ClipDistance; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float2 extra : EXTRA; };
struct Work { uint count; };
struct Face { bool is_culled : SV_CullPrimitive; uint layer : SV_RenderTargetArrayIndex; };

Corner vertex(float3 position : POSITION, uint id : SV_VertexID, int2 unread : UNREAD) {
    Corner corner = {position, 1, position.zz, id};
    return corner;
}

Factors factors(InputPatch<Corner, 4> corners) {
    return (Factors)corners[0].clip;
}

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("factors")] Corner hull(InputPatch<Corner, 4> corners, uint index : SV_OutputControlPointID) {
    return corners[index + 1];
}

[domain("tri")] float4 domain(Factors given, const OutputPatch<Corner, 3> corners) : SV_Position {
    return corners[1].position * given.extra.y;
}

[maxvertexcount(5)] [instance(2)] void geometry(line Corner ends[2], inout PointStream<Corner> first, inout PointStream<Corner> second) {
    first.Append(ends[0]);
    second.Append(ends[1]);
    second.RestartStrip();
}

groupshared Work work;

[numthreads(2, 1, 1)] void task() {
    work.count = 1;
    DispatchMesh(1, 1, 1, work);
}

[numthreads(3, 2, 1)] [outputtopology("triangle")] void mesh(out vertices Corner corners[3], out indices uint3 triangles[1],
                                                            out primitives Face faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[0] = (Corner)1;
    triangles[0] = uint3(0, 1, 2);
    faces[0] = (Face)0;
}

RWStructuredBuffer<uint> counts;
groupshared uint totals[4];
static const float weights[3] = {0.5, 0.1, -2};

[numthreads(4, 2, 8)] void compute(uint index : SV_GroupIndex) {
    uint before;
    InterlockedAdd(totals[index % 4], WaveActiveSum(index), before);
    InterlockedCompareExchange(totals[1], 3, index, before);
    GroupMemoryBarrierWithGroupSync();
    [loop] for (uint i = 0; i < before; i++) {
        switch (counts[i]) {
        case 1: counts[0] = weights[i % 3] * index; break;
        case 5: counts[1] = totals[2]; break;
        case 9: counts[i] = index > 4 ? i : before; break;
        }
    }
}
