#version 460
#extension GL_EXT_mesh_shader : require
// glslang reads an output to write all of it through a swizzle.
//! only spirv
//! mesh
layout(triangles, max_vertices = 3, max_primitives = 1) out;

void main() {
    SetMeshOutputsEXT(3, 1);
    gl_MeshVerticesEXT[gl_LocalInvocationIndex].gl_Position.wzyx = vec4(1, 0, 2, 3);
}

//! code 0 OpLoad %v4float
