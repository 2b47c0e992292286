// Each instance draws into a layer of its own.
//! vertex vertex_main
//! geometry geometry_main
//! fragment pixel_main
//! draw 1 points
//! target colour rgba32u 1x1 layers 2
struct Seed { float4 position : SV_Position; };
struct Corner {
    float4 position : SV_Position;
    uint layer : SV_RenderTargetArrayIndex;
    uint viewport : SV_ViewportArrayIndex;
    uint primitive : SV_PrimitiveID;
};

Seed vertex_main() { return (Seed)1; }

[maxvertexcount(3)] [instance(2)]
void geometry_main(point Seed seeds[1], uint instance : SV_GSInstanceID, inout TriangleStream<Corner> stream) {
    for (int i = 0; i < 3; i++) {
        Corner corner = {float4((i & 1) * 4 - 1, (i & 2) * 2 - 1, 0, seeds[0].position.w), 1 - instance, 0, 20 + instance};
        stream.Append(corner);
    }
}

uint4 pixel_main(Corner corner) : SV_Target { return uint4(corner.layer, corner.viewport, corner.primitive, 1); }

//! expect colour 0 0 21 1  1 0 20 1
