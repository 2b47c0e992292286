#version 460
#extension GL_EXT_mesh_shader : require
//! mesh
//! fragment
//! target color rgba8 1x1
//! expect color 255b 0b 51b 255b

#ifdef STAGE_MESH
layout(triangles, max_vertices = 3, max_primitives = 1) out;
void main() {
    SetMeshOutputsEXT(3, 1);
    for (int i = 0; i < 3; i++)
        gl_MeshVerticesEXT[i].gl_Position = vec4(vec2(i & 1, i >> 1) * 4 - 1, 0, 1);
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
}
#else
layout(location = 0) out vec4 color;
void main() { color = vec4(1, 0, 0.2, 1); }
#endif
