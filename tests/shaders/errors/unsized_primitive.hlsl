//! geometry
struct Vertex { float4 position : SV_Position; };

[maxvertexcount(1)]
void main(triangle Vertex corners[], inout PointStream<Vertex> points) { //! error must be an array of 3 vertices
    points.Append(corners[1]);
}
