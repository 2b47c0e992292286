#version 450
layout(triangles_adjacency) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in Block { vec3 normal; } corners[];
layout(location = 0) out vec3 normal;
void main() {
    gl_Position = gl_in[5].gl_Position;
    gl_Layer = gl_PrimitiveIDIn;
    normal = corners[4].normal;
    EmitVertex();
}
