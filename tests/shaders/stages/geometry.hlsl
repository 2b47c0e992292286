//! vertex vertex_main
//! geometry geometry_main
//! fragment pixel_main
//! draw 2 points
//! target colour r32f 2x1
struct Seed { float left : LEFT; };
struct Corner { float4 position : SV_Position; float value : VALUE; };

Seed vertex_main(uint vertex : SV_VertexID) { return (Seed)(vertex - 1.0); }

void emit(inout TriangleStream<Corner> stream, float x, float y, float value) {
    Corner corner = {float4(x, y, 0, 1), value};
    stream.Append(corner);
}

[maxvertexcount(4)]
void geometry_main(point Seed seeds[1], uint primitive : SV_PrimitiveID, inout TriangleStream<Corner> stream) {
    for (int i = 0; i < 4; i++)
        emit(stream, seeds[0].left + (i & 1), (i & 2) - 1, 10 + primitive);
    stream.RestartStrip();
}

float pixel_main(Corner corner) : SV_Target { return corner.value; }

//! expect colour 10.0 11.0
