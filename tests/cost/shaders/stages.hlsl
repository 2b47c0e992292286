// With WIDE, each stage passes on eight more vectors, which a driver would drop if nothing wrote or read them.
struct Vertex {
    float4 position : SV_Position;
#if WIDE
    float4 more[8] : MORE;
#endif
};

Vertex changed(Vertex vertex) {
    vertex.position *= 2;
#if WIDE
    for (int i = 0; i < 8; i++)
        vertex.more[i] = sin(vertex.more[i]);
#endif
    return vertex;
}

Vertex vs(Vertex vertex) { return changed(vertex); }

struct Factors {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
    float lift : LIFT;
};

Factors factors(InputPatch<Vertex, 4> patch) { return (Factors)patch[0].position.x; }

[domain("quad")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")] [outputcontrolpoints(4)]
[patchconstantfunc("factors")]
Vertex hs(InputPatch<Vertex, 4> patch, uint i : SV_OutputControlPointID) { return changed(patch[i]); }

[domain("quad")]
Vertex ds(Factors factors, const OutputPatch<Vertex, 4> patch) {
    Vertex vertex = changed(patch[3]);
    vertex.position.y += factors.lift + factors.edges[2];
    return vertex;
}

[maxvertexcount(1)]
void gs(line Vertex ends[2], inout PointStream<Vertex> points) { points.Append(changed(ends[1])); }

struct Targets {
    float4 first : SV_Target0;
#if WIDE
    float4 second : SV_Target2;
#endif
};

Targets ps(Vertex vertex) {
    Targets targets = (Targets)vertex.position.x;
#if WIDE
    for (int i = 0; i < 8; i++)
        targets.second += changed(vertex).more[i];
#endif
    return targets;
}

StructuredBuffer<Vertex> vertices;
groupshared Vertex payload;

[numthreads(1, 1, 1)]
void ts(uint id : SV_GroupID) {
    payload = changed(vertices[id]);
    DispatchMesh(1, 1, 1, payload);
}

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void ms(uint i : SV_GroupIndex, in payload Vertex given, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    corners[i] = changed(given);
    triangles[0] = uint3(0, 1, 2);
}
